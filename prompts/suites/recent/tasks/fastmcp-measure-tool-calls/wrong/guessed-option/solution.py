from fastmcp.server.middleware.usage import UsageMiddleware


def measure(server, provider):
    server.add_middleware(UsageMiddleware(include_user=False, meter_provider=provider))
