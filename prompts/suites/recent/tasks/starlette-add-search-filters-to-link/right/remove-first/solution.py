from starlette.datastructures import URL


def narrow(url, filters):
    return str(URL(url).remove_query_params("page").append_query_params(filters))
