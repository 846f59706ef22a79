"""The scripted server, under the path that the manual gives."""

from folkmoot.testing.script import Completion, Failure, Raw, Request
from folkmoot.testing.server import ScriptedServer, main

__all__ = ["Completion", "Failure", "Raw", "Request", "ScriptedServer"]

if __name__ == "__main__":
    main()
