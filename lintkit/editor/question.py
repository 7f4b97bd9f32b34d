"""Asks the user whether a clone's commands may run."""

import asyncio

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from lintkit.editor.clone import Clone
from lintkit.editor.trust import Commands, described
from lintkit.report.escape import visible

_YES, _NO = "Trust", "Do not trust"


async def ask_for_trust(
    server: LanguageServer, clone: Clone, commands: frozenset[Commands]
) -> None:
    """Asks, and puts the answer into git's config, where the clone's watch finds it."""
    # VS Code makes a link of [text](target), and a link there can run a command.
    listed = "; ".join(described(commands)).replace("](", "] (")
    where = visible(clone.root).replace("](", "] (")
    choices = [lsp.MessageActionItem(_NO), lsp.MessageActionItem(_YES)]
    message = f"lintkit: may opening and editing files in {where} run these commands? {listed}"
    question = lsp.ShowMessageRequestParams(lsp.MessageType.Warning, message, choices)
    try:
        choice = await server.window_show_message_request_async(question)
    except JsonRpcException:  # this editor cannot ask
        message = "lintkit runs none of this clone's commands. To allow them: lintkit lsp --trust"
        server.window_show_message(lsp.ShowMessageParams(lsp.MessageType.Warning, message))
        return
    if choice:
        await asyncio.to_thread(clone.answer, commands, choice.title == _YES)
