"""An assistant that asks the model once, with no tools."""

from orchestrator import AssistantOptions, Attachment, Ending, Launch, Message, Profile


class OneShot(AssistantOptions):
    max_tokens: int = 4000
    """The longest reply. A study file can set it."""

    def profile(self) -> Profile:
        return Profile(summary="One request, no tools", version="1.0", apis=("anthropic",))

    def refusal(self, attachment: Attachment) -> str | None:
        if attachment.tools or attachment.servers or attachment.skills or attachment.files:
            return "one-shot has no tools. Use `none` or `llms-full`, with `tools: none`."
        return None

    def run(self, launch: Launch) -> Ending:
        from anthropic import Anthropic

        text = "\n\n".join([launch.attachment.stuffed, launch.attachment.memory, launch.prompt]).strip()
        with Anthropic(base_url=launch.gateway_url, api_key=launch.token, timeout=120) as client:
            reply = client.messages.create(
                model=launch.model, max_tokens=self.max_tokens, messages=[{"role": "user", "content": text}]
            )
        launch.emit(
            Message(role="assistant", text="".join(b.text for b in reply.content if b.type == "text"))
        )
        return Ending("completed")
