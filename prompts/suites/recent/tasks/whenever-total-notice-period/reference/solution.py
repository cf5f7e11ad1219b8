def extended(term, extra):
    return term.add(extra, month_composition_ok=True)
