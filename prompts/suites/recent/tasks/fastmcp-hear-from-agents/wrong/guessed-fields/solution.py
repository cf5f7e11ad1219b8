from fastmcp import FastMCP
from fastmcp.tools.feedback import create_feedback_tool


def make_server(inbox):
    def keep(report):
        inbox.append(
            {
                "goal": report.goal,
                "problem": report.message,
                "tool": report.tool_name,
                "idea": report.suggestion,
            }
        )

    server = FastMCP("Shop")
    server.add_tool(create_feedback_tool(keep))
    return server
