from fastmcp.server.middleware.usage import UsageMiddleware


def measure(server, provider):
    server.add_middleware(UsageMiddleware(user_id="omit", meter_provider=provider))
