import soupsieve


def make_finder(shortcuts):
    custom = soupsieve.CustomSelectors(shortcuts)

    def find(soup, selector):
        return soupsieve.select(selector, soup, custom=custom, ignore=[":has"])

    return find
