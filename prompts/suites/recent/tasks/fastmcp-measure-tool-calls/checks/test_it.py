import solution
from fastmcp import Client, FastMCP
from fastmcp.server.auth.providers.jwt import StaticTokenVerifier
from fastmcp.utilities.tests import run_server_async
from opentelemetry import metrics
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import InMemoryMetricReader


async def test_calls_are_recorded_without_the_user():
    server = FastMCP(
        "Sums", auth=StaticTokenVerifier({"pass": {"client_id": "ada", "sub": "ada", "scopes": []}})
    )

    @server.tool
    def invert(number: int) -> float:
        return 1 / number

    reader = InMemoryMetricReader()
    provider = MeterProvider(metric_readers=[reader])
    solution.measure(server, provider)
    async with run_server_async(server) as url, Client(url, auth="pass") as client:
        for number in [1, 2, 0]:
            await client.call_tool("invert", {"number": number}, raise_on_error=False)
    scopes = reader.get_metrics_data().resource_metrics[0].scope_metrics
    (metric,) = [m for scope in scopes for m in scope.metrics if m.name == "mcp.server.operation.duration"]
    points = metric.data.data_points
    counts = {(p.attributes["gen_ai.tool.name"], "error.type" in p.attributes): p.count for p in points}
    assert counts == {("invert", False): 2, ("invert", True): 1}
    assert not [key for point in points for key in point.attributes if key.startswith("enduser")]
    assert metrics.get_meter_provider() is not provider
