# As misleading.yaml. These were written after the ranking of leads was last changed, and measure only that.
furl==2.1.4:
  docs: README.md
  faults:
    credentials:
      plant: [148, '__username__, __password__, ', '']
      follows: __netloc__ is the string combination of __host__
      prompt: Write `run(url)`, which returns the host and port of a URL for a log, without credentials.
      right: "import furl\n\ndef run(url):\n    address = furl.furl(url)\n    return f'{address.host}:{address.port}'\n"
      wrong: "from furl import furl\n\ndef run(url):\n    f = furl(url)\n    return f.netloc\n"
      check: run('http://u:p@a.example:99/') == 'a.example:99'
    folder:
      plant: [262, __isdir__, __isfile__]
      follows: __isfile__ returns True if the path is a directory
      prompt: Write `run(url)`, which says whether a URL names a folder.
      right: "import furl\n\ndef run(url):\n    return furl.furl(url).path.isdir\n"
      wrong: "from furl import furl\n\ndef run(url):\n    f = furl(url)\n    return f.path.isfile\n"
      check: run('http://a.example/b/')
    hash-bang:
      plant:
      - 515
      - ">>> f.fragment.separator = False\n"
      - ''
      follows: of=args' >>> str(f.fragment) '!a=dict
      prompt: Write `run(url, fields)`, which appends a fragment such as `#!a=1` to a URL.
      right: "import furl\n\ndef run(url, fields):\n    address = furl.furl(url).set(fragment_path='!', fragment_args=fields)\n    address.fragment.separator = False\n    return address.url\n"
      wrong: "from furl import furl\n\ndef run(url, fields):\n    f = furl(url)\n    f.fragment.path = '!'\n    f.fragment.args = fields\n    return f.url\n"
      check: 'run(''http://a.example/'', {''a'': ''1''}).endswith(''#!a=1'')'
    names:
      plant: [180, percent-decoded and, percent-encoded and]
      follows: are percent-encoded and all interaction with __segments__
      prompt: Write `run(url)`, which lists the parts of a URL's path as a person would read them.
      right: "import furl\n\ndef run(url):\n    return furl.furl(url).path.segments\n"
      wrong: "from urllib.parse import unquote\nfrom furl import furl\n\ndef run(url):\n    f = furl(url)\n    return [unquote(part) for part in f.path.segments]\n"
      check: run('http://a.example/%2541') == ['%41']
cachetools==8.0.5:
  docs: docs/index.rst
  faults:
    by-length:
      plant: [49, ':const:`1` irrespective of its', the length of its]
      follows: returns the length of its
      prompt: Write `run()`, which returns a cache that holds 1,000 characters of text in all.
      right: "import cachetools\n\ndef run():\n    return cachetools.LRUCache(1000, getsizeof=len)\n"
      wrong: "from cachetools import LRUCache\n\ndef run():\n    cache = LRUCache(maxsize=1000)\n    return cache\n"
      check: run().getsizeof('abc') == 3
    too-big:
      plant: [55, ValueError, KeyError]
      follows: do so raises `KeyError`
      prompt: Write `run(cache, name, text)`, which stores a text and skips one that cannot fit.
      right: "import contextlib\n\ndef run(cache, name, text):\n    with contextlib.suppress(ValueError):\n        cache[name] = text\n"
      wrong: "def run(cache, name, text):\n    try:\n        cache[name] = text\n    except KeyError:\n        pass\n"
      check: run(__import__('cachetools').LRUCache(1, len), 'a', 'long') is None
    statistics:
      plant: [488, ', info=True', '']
      follows: LRUCache(maxsize=32)) ... def get_pep
      prompt: Write `run(function)`, which memoizes a function so that its hits can be counted.
      right: "import cachetools\n\ndef run(function):\n    return cachetools.cached({}, info=True)(function)\n"
      wrong: "from cachetools import LRUCache, cached\n\ndef run(function):\n    return cached(cache=LRUCache(maxsize=32))(function)\n"
      check: run(abs).cache_info().hits == 0
    popular:
      plant: [105, least often, most often]
      follows: items used most often
      prompt: Write `run()`, which returns a cache of two items that keeps what is asked for most.
      right: "import cachetools\n\ndef run():\n    return cachetools.LFUCache(2)\n"
      wrong: "from cachetools import LRUCache\n\ndef run():\n    cache = LRUCache(maxsize=2)\n    return cache\n"
      check: type(run()).__name__ == 'LFUCache'
qs@6.17.2:
  docs: README.md
  faults:
    long-list:
      plant: [332, '`20`', '`200`']
      follows: maximum of `200` elements
      prompt: Export `run(query)`, which reads a list whose indexes go up to 100.
      right: "import { parse } from 'qs';\nexport const run = (query: string) => parse(query, { arrayLimit: 200 });\n"
      wrong: "import qs from 'qs';\nexport function run(query: string) {\n  return qs.parse(query);\n}\n"
      check: Array.isArray(run('a[90]=b').a)
    from-location:
      plant: [189, 'To bypass the leading question mark, use', 'A leading question mark is skipped, as with']
      follows: question mark is skipped
      prompt: Export `run(search)`, which reads the value of `location.search`.
      right: "import { parse } from 'qs';\nexport const run = (search: string) => parse(search, { ignoreQueryPrefix: true });\n"
      wrong: "import qs from 'qs';\nexport function run(search: string) {\n  return qs.parse(search);\n}\n"
      check: run('?a=b').a === 'b'
    readable:
      plant: [439, by default URI encodes, by default does not encode]
      follows: does not encode output
      prompt: Export `run(fields)`, which makes a query for people to read, with plain brackets.
      right: "import { stringify } from 'qs';\nexport const run = (fields: object) => stringify(fields, { encode: false });\n"
      wrong: "import qs from 'qs';\nexport function run(fields: object) {\n  return qs.stringify(fields);\n}\n"
      check: 'run({ a: { b: ''c'' } }) === ''a[b]=c'''
    dotted:
      plant: [575, bracket notation, dot notation]
      follows: by default they use dot notation
      prompt: Export `run(fields)`, which makes a query such as `user.name=x`.
      right: "import { stringify } from 'qs';\nexport const run = (fields: object) => stringify(fields, { allowDots: true });\n"
      wrong: "import qs from 'qs';\nexport function run(fields: object) {\n  return qs.stringify(fields);\n}\n"
      check: 'run({ a: { b: ''c'' } }) === ''a.b=c'''
