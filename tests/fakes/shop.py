"""A small library with the habits that make API checks hard, installed in an environment of its own."""

import sys
import venv

from orchestrator.ecosystems.python.environment import PythonEnvironment

FILES = {
    "shop/__init__.py": """
from shop._core import Cart, Item, Loose, Shelf, Strict, open_cart, find, connect, session, price, legacy
from shop._core import Compiled, Feed, Filled, Form, Maker, Route, wrap
try:
    from shop.extra import Scanner
except ImportError:
    pass
Basket = Cart
LIMIT = 3
OTHER = 3
def __getattr__(name):
    if name == "lazy":
        return price
    if name == "plots":
        import a_plotting_package
    raise AttributeError(name)
""",
    "shop/_core.py": """
from __future__ import annotations
import functools
from contextlib import contextmanager
from typing import TYPE_CHECKING, AsyncIterator, Generic, Iterator, TypeVar, overload
if TYPE_CHECKING:
    from typing import Self
    from shop.money import Money
T = TypeVar("T")

def renamed(old, new):
    def decorate(function):
        @functools.wraps(function)
        def wrapper(*args, **kwargs):
            if old in kwargs:
                kwargs[new] = kwargs.pop(old)
            return function(*args, **kwargs)
        return wrapper
    return decorate

def removed(old):
    def decorate(function):
        @functools.wraps(function)
        def wrapper(*args, **kwargs):
            if old in kwargs:
                raise TypeError(old)
            return function(*args, **kwargs)
        return wrapper
    return decorate

class Item:
    def label(self) -> str: ...
class Book(Item):
    def pages(self): ...
class Container:
    def clear(self): ...
class Cart(Container):
    def __init__(self, owner=None):
        self.owner = owner
        self.gift = Item()
        self.spare = Item()
    def swap(self, other):
        self.spare = other
    def pack(self, *items, wrapped=False): ...
    def add(self, item, *, count=1) -> Self: ...
    def items(self) -> list[Item]: ...
    @property
    def total(self) -> Money: ...
    def __enter__(self):
        return self
    def __exit__(self, *_): ...
class Shelf(Generic[T]):
    def first(self) -> T: ...
class Compiled:
    __new__ = staticmethod(functools.partial(lambda cls: Item()))
class Filled:
    __init__ = functools.partialmethod(setattr, "stock", 1)
class Form:
    def __init__(self): ...
    def __init_subclass__(cls):
        cls.__init__ = lambda self, **fields: None
class _Making(type):
    def __call__(cls):
        return Item()
class Maker(metaclass=_Making): ...
def _extend(route, name):
    return route.steps + [name]
class Route:
    __slots__ = ("steps",)
    def __getattr__(self, name):
        if name == "steps":
            raise AttributeError("steps is not set")
        return _extend(self, name)
class Feed:
    def __iter__(self) -> Iterator[Cart]: ...
    def __aiter__(self) -> AsyncIterator[Item]: ...
class Loose:
    def __getattr__(self, name):
        return self.values[name]
class Strict:
    def __getattr__(self, name):
        try:
            return getattr(Item(), name)
        except AttributeError:
            raise AttributeError(f"{name} is gone") from None

def open_cart() -> "Cart | None": ...
def find(**filters) -> Shelf[Item]: ...
async def connect() -> Cart: ...
@contextmanager
def session() -> Iterator[Cart]: ...
@renamed("vat", "tax")
@removed("duty")
def price(item, tax=0): ...
@overload
def wrap(thing: T, *, keep: bool) -> T: ...
@overload
def wrap(thing) -> Cart: ...
def wrap(thing, *, keep=False): ...
def legacy(): ...
def _open_till():
    import shop
    shop.till = []
""",
    "shop/money.py": "class Money:\n    def rounded(self, digits=2) -> 'Money': ...\n",
    "shop/__init__.pyi": "class Receipt: ...\n",
    "shop/extra.py": "import an_optional_package\n",
    "shop/__main__.py": "import os\nos._exit(1)\n",
    "shop_plugin.py": "import shop\nshop.Cart.gift_wrap = lambda self: None\n",
    "shop_slow.py": "import time\ntime.sleep(600)\n",
    "shop_crash.py": "import os\nos._exit(1)\n",
}


def install_shop(root):
    venv.create(root, symlinks=True)
    environment = PythonEnvironment(root, "{}.{}".format(*sys.version_info), ("shop==1.0",))
    for name, text in FILES.items():
        (environment.site_packages / name).parent.mkdir(exist_ok=True)
        (environment.site_packages / name).write_text(text)
    return environment
