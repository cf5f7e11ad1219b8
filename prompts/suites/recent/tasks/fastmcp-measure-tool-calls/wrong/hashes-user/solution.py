from fastmcp.server.middleware.usage import UsageMiddleware


def measure(server, provider):
    server.add_middleware(UsageMiddleware(user_id_salt="secret", meter_provider=provider))
