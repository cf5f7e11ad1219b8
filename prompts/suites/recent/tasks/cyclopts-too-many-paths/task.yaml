library: cyclopts
pages: [cyclopts/App.md, cyclopts/bind.md]
prompt: |
  Our build passes more paths to our linter than a command line can hold. Using cyclopts, write `solution.py` with a
  `cyclopts.App` called `app`. Its default command takes any number of paths as strings and a flag `--fix`, and
  returns `(list_of_paths, fix)`. As with compilers, a word `@FILE` stands for the lines of that file, one argument
  per line. They may include the flag and further `@FILE` words. After `--`, a word that starts with `@` is an
  ordinary path. This must work when `app` itself is called with the words. Use the library's own support, and read no
  file yourself.
file: solution.py
metrics: [api]
api:
  require: [["cyclopts.App(argfile_prefix=)", "cyclopts.App.argfile_prefix", "cyclopts.bind.expand_argfiles"]]
