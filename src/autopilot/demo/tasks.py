"""The demo's made-up tasks: one-line faults in a shop."""

from typing import NamedTuple


class Task(NamedTuple):
    complaint: str
    module: str
    function: str
    parameters: str
    wrong: str  # what the function returns at first
    right: str
    given: str  # the failing test's arguments
    got: str
    expected: str
    passes: tuple[int, int]  # trials that pass in the baseline and in the candidate: 27 of 36 in both


# fmt: off
TASKS = {
    "cache-expiry": Task(
        "Cached prices outlive their time by a second.", "cache", "is_expired", "age, ttl",
        "age > ttl", "age >= ttl", "60, 60", "False", "True", (3, 3),
    ),
    "csv-quoting": Task(
        "A comma in a name splits its column.", "export", "quote_field", "text",
        "text", "f\"'{text}'\" if ',' in text else text", "'a,b'", "'a,b'", "\"'a,b'\"", (2, 3),
    ),
    "currency-rounding": Task(
        "Totals are always rounded down.", "money", "round_total", "cents",
        "cents // 100", "(cents + 50) // 100", "1999", "19", "20", (3, 2),
    ),
    "date-parsing": Task(
        "Order dates have day and month swapped.", "dates", "parse_month", "text",
        "int(text[:2])", "int(text[3:5])", "'03/04/2026'", "3", "4", (2, 2),
    ),
    "empty-cart": Task(
        "An empty cart is charged for delivery.", "cart", "subtotal", "prices, fee",
        "sum(prices) + fee", "sum(prices) + fee if prices else 0", "[], 5", "5", "0", (3, 3),
    ),
    "login-lockout": Task(
        "Accounts lock one attempt too late.", "login", "is_locked", "failures",
        "failures > 5", "failures >= 5", "5", "False", "True", (2, 1),
    ),
    "page-offset": Task(
        "Every list skips its first page.", "paging", "page_start", "page, size",
        "page * size", "(page - 1) * size", "3, 20", "60", "40", (3, 3),
    ),
    "retry-backoff": Task(
        "Retries do not back off fast enough.", "retry", "next_delay", "attempt",
        "2 * attempt", "2**attempt", "5", "10", "32", (1, 2),
    ),
    "slug-accents": Task(
        "Accents end up in product links.", "slugs", "slugify", "title",
        "title.lower()", "unaccented(title).lower()", "'Café'", "'café'", "'cafe'", (3, 3),
    ),
    "stock-race": Task(
        "Stock goes below zero.", "stock", "reserve", "stock, wanted",
        "stock - wanted", "max(stock - wanted, 0)", "3, 4", "-1", "0", (1, 0),
    ),
    "tax-brackets": Task(
        "Tax is charged on the allowance.", "tax", "tax_due", "income",
        "income // 5", "max(income - 1000, 0) // 5", "1500", "300", "100", (2, 2),
    ),
    "webhook-order": Task(
        "Webhooks arrive newest first.", "hooks", "next_event", "ids",
        "max(ids)", "min(ids)", "[7, 8, 9]", "9", "7", (2, 3),
    ),
}
# fmt: on
