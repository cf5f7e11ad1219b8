// Tell which symbols are the library's, and give them dotted names such as `zod.ZodString.email`.
import { compile, manifestOf, packageIn, packageOf, remembered, ts } from "./program.mjs";

const { SymbolFlags } = ts;

/** A library's API is often declared in the packages that it depends on. */
const withDependencies = remembered((modules) => {
  const found = new Set(modules.split(" ").map(packageIn));
  for (const name of found) {
    const needs = { ...manifestOf(name).dependencies, ...manifestOf(`@types/${name}`).dependencies };
    for (const needed of Object.keys(needs)) found.add(needed.replace(/^@types\//, ""));
  }
  for (const name of ["node", "typescript", "undici-types"])
    if (!modules.split(" ").includes(name)) found.delete(name);
  return found;
});

export class Names {
  constructor({ checker, modules }, libraryModules) {
    this.checker = checker;
    this.library = libraryModules;
    this.packages = withDependencies(libraryModules.join(" "));
    /** By first declaration: an exported symbol and its names, the best first. */
    this.exported = new Map();
    for (const [specifier, module] of modules) {
      if (!module || !this.owns(module)) continue;
      this.add(module, specifier);
      this.add(this.target(module.exports?.get("export=")), specifier);
      const exports = new Map(
        checker.getExportsOfModule(module).map((symbol) => [symbol.name, this.target(symbol)]),
      );
      for (const [name, symbol] of exports) {
        // Such as zod's `z`, which is the module again under a name.
        const inner = symbol.flags & SymbolFlags.ValueModule ? checker.getExportsOfModule(symbol) : [];
        const isModule = inner.length && inner.every((one) => exports.get(one.name) === this.target(one));
        if (!name.startsWith("_")) this.add(symbol, isModule ? specifier : `${specifier}.${name}`);
      }
    }
    for (const { symbol, names } of this.exported.values()) {
      const rank = (name) =>
        name.length + 1000 * name.endsWith(".default") + 100 * !name.endsWith(`.${symbol.name}`);
      names.sort((a, b) => rank(a) - rank(b));
    }
  }

  add(symbol, name) {
    const key = symbol?.declarations?.[0];
    if (key && !this.exported.has(key)) this.exported.set(key, { symbol, names: [] });
    if (key && !this.exported.get(key).names.includes(name)) this.exported.get(key).names.push(name);
  }

  target(symbol) {
    return symbol && symbol.flags & SymbolFlags.Alias ? this.checker.getAliasedSymbol(symbol) : symbol;
  }

  owns(symbol) {
    return Boolean(symbol?.declarations?.some((node) => this.packages.has(packageOf(node))));
  }

  publicNames(symbol) {
    return this.exported.get(symbol?.declarations?.[0])?.names ?? [];
  }

  /** The class or interface that declares a member. */
  owner(symbol) {
    const parent = symbol.declarations?.[0]?.parent;
    const named = parent && (ts.isClassLike(parent) || ts.isInterfaceDeclaration(parent)) && parent.name;
    return named ? this.checker.getSymbolAtLocation(named) : undefined;
  }

  /** `holder` is the name of what the symbol was reached through. */
  of(symbol, holder) {
    const owner = this.publicNames(this.owner(symbol))[0] ?? holder ?? this.rootOf(symbol);
    return this.publicNames(symbol)[0] ?? `${owner}.${symbol.name}`;
  }

  ofType(type) {
    const symbol = [type.aliasSymbol, type.getSymbol()].find(
      (one) => this.owns(one) && !one.name.startsWith("__"),
    );
    return (
      symbol && (this.publicNames(symbol)[0] ?? (symbol.name.startsWith('"') ? undefined : this.of(symbol)))
    );
  }

  rootOf(symbol) {
    const name = packageOf(symbol.declarations[0]);
    return this.library.some((module) => packageIn(module) === name) ? name : this.library[0];
  }

  /** What `symbol.name` can stand for: an export, a static member, or a member of its instances. */
  members(symbol) {
    const { checker } = this;
    const types = [];
    if (symbol.flags & SymbolFlags.Type) types.push(checker.getDeclaredTypeOfSymbol(symbol));
    if (symbol.flags & SymbolFlags.Value) types.push(this.typeOf(symbol));
    const exported = symbol.flags & SymbolFlags.Module ? checker.getExportsOfModule(symbol) : [];
    return [...exported, ...types.flatMap((type) => checker.getNonNullableType(type).getProperties())];
  }

  typeOf(symbol) {
    const node = symbol.valueDeclaration ?? symbol.declarations?.[0];
    return node ? this.checker.getTypeOfSymbolAtLocation(symbol, node) : this.checker.getTypeOfSymbol(symbol);
  }
}

/** Rows of name, kind, signature and other names, for all that the modules export as values. */
export function surface(modules) {
  const specifiers = modules.flatMap((name) => {
    const paths = Object.keys(manifestOf(name).exports ?? {}).filter((path) => /^\.\/[^*.]+$/.test(path));
    return [name, ...paths.filter((path) => !/\binternal\b/.test(path)).map((path) => name + path.slice(1))];
  });
  const names = new Names(compile({}, [], specifiers), modules);
  const rows = new Map();
  const hidden = (symbol) => /^[_#~]/.test(symbol.name) || isPrivate(symbol);
  const add = (symbol, [name, ...aliases], isMember) => {
    const type = names.typeOf(symbol);
    const [call] = type.getCallSignatures();
    const [construct] = type.getConstructSignatures();
    const kind = isMember
      ? call
        ? "method"
        : "property"
      : construct
        ? "class"
        : call
          ? "function"
          : "value";
    const parameters = (construct ?? call)?.parameters.map(
      ({ name, valueDeclaration: node }) =>
        `${node?.dotDotDotToken ? "..." : ""}${name}${node?.questionToken ? "?" : ""}`,
    );
    if (!rows.has(name))
      rows.set(name, [name, kind, parameters ? `(${parameters.join(", ")})` : "", aliases]);
  };
  for (const { symbol, names: all } of names.exported.values()) {
    if (
      symbol.flags & SymbolFlags.ValueModule &&
      all.some((name) => specifiers.includes(name)) &&
      !names.typeOf(symbol).getCallSignatures().length
    )
      continue;
    if (symbol.flags & SymbolFlags.Value) add(symbol, all, false);
    if (symbol.flags & SymbolFlags.TypeAlias) continue;
    for (const member of names.members(symbol)) {
      const owner = names.owner(member);
      const inherited = owner && names.publicNames(owner).length && names.publicNames(owner) !== all;
      if (!(member.flags & SymbolFlags.Value) || hidden(member) || inherited || !names.owns(member)) continue;
      if (!names.publicNames(member).length)
        add(
          member,
          all.map((name) => `${name}.${member.name}`),
          true,
        );
    }
  }
  return [...rows.values()].sort(([a], [b]) => (a < b ? -1 : 1));
}

function isPrivate({ valueDeclaration: node }) {
  return node && ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier;
}
