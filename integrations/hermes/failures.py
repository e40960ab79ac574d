"""The results that the shim has to give by itself, in the shape of the binary's own."""

from .binary import LostAnswerError, LostChangeError, Reply
from .values import encode, text_of


def of_tool(cause: Exception) -> str:
    """Returns the result of one of attest's tools that could not be carried out."""
    summary = "attest could not answer. Tell the owner the reason, and do not guess any figure."
    return encode({"status": "fault", "reason": describe(cause), "summary": summary, "warnings": []})


def of_order(cause: LostAnswerError, args: object, retry_id: str) -> dict[str, object]:
    """Returns the result of an order whose answer was lost."""
    own_id = args.get("client_order_id") if isinstance(args, dict) else None
    order_id = cause.order_id or (text_of(own_id) if isinstance(own_id, str | int) else "") or retry_id
    reason = (
        f"attest may or may not have booked this paper order: {cause}. To find out, send the same order to "
        f"paper_order with client_order_id {order_id}. That never trades twice."
    )
    return {**_rejection("outcome_unknown", reason), "summary": reason, "client_order_id": order_id}


def of_change(cause: LostChangeError) -> dict[str, object]:
    """Returns the result of a change to open orders whose answer was lost."""
    reason = f"attest may or may not have changed the paper orders: {cause}. To find out, list them with get_orders."
    return {**_rejection("outcome_unknown", reason), "summary": reason}


def of_lost_call(tool: str, result: dict[str, object]) -> Reply:
    """Returns what stands in for a guarded call whose answer was lost."""
    return _labelled(f"nothing was sent to {tool}", result)


def of_blocked_call(cause: Exception, tool: str) -> Reply:
    """Returns what stands in for a guarded call that could not be simulated."""
    reason = f"attest could not simulate it: {describe(cause)}. Tell the owner, and do not trade by another route."
    return _labelled(f"this call was blocked, nothing was sent to {tool}", _rejection("blocked", reason))


def describe(cause: Exception) -> str:
    """Returns a cause as text that is never empty, and short enough for a hook's message."""
    return str(cause)[:600] or type(cause).__name__


def _rejection(code: str, reason: str) -> dict[str, object]:
    return {"status": "rejected", "code": code, "reason": reason, "summary": f"Rejected: {reason}", "warnings": []}


def _labelled(label: str, result: dict[str, object]) -> Reply:
    text = encode({"label": f"attest paper mode: {label}", **result})
    return Reply(text, text)
