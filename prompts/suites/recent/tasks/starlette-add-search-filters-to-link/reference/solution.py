from starlette.datastructures import URL


def narrow(url, filters):
    return str(URL(url).append_query_params(filters).remove_query_params("page"))
