def extended(term, extra):
    return term.add(extra)
