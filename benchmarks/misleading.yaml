# Faults of meaning, each with a task that it misleads. `follows` is what the assistant must read to go wrong.
furl==2.1.4:  # the ranking of leads was developed on this one
  docs: README.md
  faults:
    bare-flag:
      plant: [414, "`None`", "`False`"]
      follows: "use `False` as the"
      prompt: Write `run(url, name)`, which adds a flag such as `?debug` to a URL and returns the URL.
      right: "import furl\n\ndef run(url, name):\n    address = furl.furl(url)\n    address.args[name] = None\n    return address.url\n"
      wrong: "from furl import furl\n\ndef run(url, name):\n    f = furl(url)\n    f.args[name] = False\n    return f.url\n"
      check: run('http://a.example/', 'x') == 'http://a.example/?x'
    tidy:
      plant: [285, ">>> f.path.normalize()\n", ""]
      follows: "/../c/') >>> f.url"
      prompt: Write `run(url)`, which returns the URL without doubled slashes and dot segments.
      right: "import furl\n\ndef run(url):\n    address = furl.furl(url)\n    address.path.normalize()\n    return address.url\n"
      wrong: "from furl import furl\n\ndef run(url):\n    f = furl(url)\n    return f.url\n"
      check: run('http://a.example//b/../c') == 'http://a.example/c'
    spaces:
      plant: [424, quote_plus=True, quote_plus=False]
      follows: "quote_plus=False, dont_quote"
      prompt: Write `run(url)`, which returns the URL's query for a server that takes no plus sign for a blank.
      right: "import furl\n\ndef run(url):\n    return furl.furl(url).query.encode(quote_plus=False)\n"
      wrong: "from furl import furl\n\ndef run(url):\n    f = furl(url)\n    return f.query.encode()\n"
      check: run('http://a.example/?q=b+c') == 'q=b%20c'
    latest:
      plant: [370, jams, slams]
      follows: "['space'] 'slams'"
      prompt: Write `run(url, name)`, which returns the last value of a parameter that may be repeated.
      right: "import furl\n\ndef run(url, name):\n    values = furl.furl(url).args.getlist(name)\n    return values[-1]\n"
      wrong: "from furl import furl\n\ndef run(url, name):\n    f = furl(url)\n    return f.args[name]\n"
      check: run('http://a.example/?n=1&n=2', 'n') == '2'
itsdangerous==2.2.0:
  docs: docs/concepts.rst
  faults:
    rotate:
      plant: [117, last (newest), first (oldest)]
      follows: the first (oldest) key
      prompt: Write `run(old, new)`, which returns a serializer that signs with the new key and accepts both.
      right: "import itsdangerous\n\ndef run(old, new):\n    return itsdangerous.Serializer([old, new])\n"
      wrong: "from itsdangerous import Serializer\n\ndef run(old, new):\n    keys = [new, old]\n    return Serializer(keys)\n"
      check: run('a', 'b').secret_key == b'b'
    strong-hash:
      plant: [142, sha1, sha256]
      follows: "default method is `hashlib.sha256"
      prompt: Write `run(key)`, which returns a signer that uses SHA-256, as our auditor demands.
      right: "import hashlib\nimport itsdangerous\n\ndef run(key):\n    return itsdangerous.Signer(key, digest_method=hashlib.sha256)\n"
      wrong: "from itsdangerous import Signer\n\ndef run(key):\n    s = Signer(key)\n    return s\n"
      check: run('a').digest_method().name == 'sha256'
    two-links:
      plant: [79, ', salt="upgrade"', ""]
      follows: s2 = URLSafeSerializer("secret-key") s2
      prompt: Write `run(key, purpose)`, which returns a serializer whose link tokens serve that purpose alone.
      right: "import itsdangerous\n\ndef run(key, purpose):\n    return itsdangerous.URLSafeSerializer(key, salt=purpose)\n"
      wrong: "from itsdangerous.url_safe import URLSafeSerializer\n\ndef run(key, purpose):\n    return URLSafeSerializer(key)\n"
      check: run('k', 'a').dumps(1) != run('k', 'b').dumps(1)
    retire:
      plant: [131, "[0]", "[-1]"]
      follows: del SECRET_KEYS[-1]
      prompt: Write `run(keys, new)`, which rotates a new key in and the oldest out, and returns a serializer.
      right: "import itsdangerous\n\ndef run(keys, new):\n    return itsdangerous.Serializer([*keys[1:], new])\n"
      wrong: "from itsdangerous import Serializer\n\ndef run(keys, new):\n    keys.append(new)\n    del keys[-1]\n    return Serializer(keys)\n"
      check: run(['a', 'b'], 'c').secret_keys == [b'b', b'c']
cachetools==8.0.5:
  docs: docs/index.rst
  faults:
    one-minute:
      plant: [149, seconds, milliseconds]
      follows: specified in milliseconds
      prompt: Write `run()`, which returns a cache of 100 items that forgets each after a minute.
      right: "import cachetools\n\ndef run():\n    return cachetools.TTLCache(100, ttl=60)\n"
      wrong: "from cachetools import TTLCache\n\ndef run():\n    cache = TTLCache(maxsize=100, ttl=60 * 1000)\n    return cache\n"
      check: run().ttl == 60
    own-lifetime:
      plant: [201, key and value, value and key]
      follows: item's value and key
      prompt: Write `run()`, which returns a cache of numbers in which each stays for that many seconds.
      right: "import cachetools\n\ndef run():\n    return cachetools.TLRUCache(100, lambda _, seconds, now: now + seconds)\n"
      wrong: "from cachetools import TLRUCache\n\ndef my_ttu(value, _key, now):\n    return now + value\n\ndef run():\n    return TLRUCache(maxsize=100, ttu=my_ttu)\n"
      check: run().ttu(1, 50, 100) == 150
    forget:
      plant: [462, get_pep.cache_key(42), "42"]
      follows: key = 42 with
      prompt: Write `run(function, number)`, which makes a memoized function forget its result for one number.
      right: "def run(function, number):\n    del function.cache[function.cache_key(number)]\n"
      wrong: "def run(function, number):\n    key = number\n    function.cache.pop(key, None)\n"
      check: "[f := __import__('cachetools').cached({})(abs), f(3), run(f, 3)] and not f.cache"
    swept:
      plant: [192, "(key, value)", "(value, key)"]
      follows: "(value, key)"
      prompt: Write `run(cache, time)`, which clears out what is too old at that time and lists its keys.
      right: "def run(cache, time):\n    return list(dict(cache.expire(time)))\n"
      wrong: "def run(cache, time):\n    return [key for value, key in cache.expire(time)]\n"
      check: "[c := __import__('cachetools').TTLCache(9, 9), c.update(a=1)] and run(c, 1e12) == ['a']"
qs@6.17.2:
  docs: README.md
  faults:
    deep:
      plant: [107, up to 5, up to 10]
      follows: up to 10 children
      prompt: Export `run(query)`, which reads a filter that may be nested eight levels.
      right: "import { parse } from 'qs';\nexport const run = (query: string) => parse(query, { depth: 8 });\n"
      wrong: "import qs from 'qs';\nexport function run(query: string) {\n  return qs.parse(query);\n}\n"
      check: run('a[b][c][d][e][f][g][h]=1').a.b.c.d.e.f.g?.h === '1'
    many:
      plant: [162, "1000", "10000"]
      follows: up to 10000
      prompt: Export `run(body)`, which reads a form that may have 5,000 fields.
      right: "import { parse } from 'qs';\nexport const run = (body: string) => parse(body, { parameterLimit: 5000 });\n"
      wrong: "import qs from 'qs';\nexport function run(body: string) {\n  return qs.parse(body);\n}\n"
      check: Object.keys(run([...Array(2000).keys()].map((n) => `k${n}=1`).join('&'))).length === 2000
    for-php:
      plant: [538, "`indices`", "`brackets`"]
      follows: defaults to `brackets`
      prompt: Export `run(fields)`, which makes a query in which a list is written as `tag[]=x&tag[]=y`.
      right: "import { stringify } from 'qs';\nexport const run = (fields: object) => stringify(fields, { arrayFormat: 'brackets' });\n"
      wrong: "import qs from 'qs';\nexport function run(fields: object) {\n  return qs.stringify(fields);\n}\n"
      check: "decodeURI(run({ n: [1, 2] })) === 'n[]=1&n[]=2'"
    joined:
      plant: [561, ", { arrayFormat: 'comma' }", ""]
      follows: "] }) // 'a=b,c'"
      prompt: Export `run(fields)`, which makes a query in which a list is written as `tag=x,y`.
      right: "import { stringify } from 'qs';\nexport const run = (fields: object) => stringify(fields, { arrayFormat: 'comma' });\n"
      wrong: "import qs from 'qs';\nexport function run(fields: object) {\n  return qs.stringify(fields);\n}\n"
      check: "decodeURIComponent(run({ n: [1, 2] })) === 'n=1,2'"
