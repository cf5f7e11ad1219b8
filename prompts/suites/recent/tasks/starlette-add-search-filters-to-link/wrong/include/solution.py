from starlette.datastructures import URL


def narrow(url, filters):
    return str(URL(url).include_query_params(**dict(filters)).remove_query_params("page"))
