"""The embedded server."""

from folkmoot.models.errors import ModelUnusable


async def serve(model: str) -> tuple[str, str]:
    raise ModelUnusable(f"local:{model} cannot be served yet.")
