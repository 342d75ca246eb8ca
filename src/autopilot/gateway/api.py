"""The HTTP routes."""

from collections.abc import Callable, Collection
from http import HTTPStatus
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException
from starlette.routing import Route

from autopilot.errors import InputError
from autopilot.gateway import messages
from autopilot.gateway.door import MCP_PATH, OPENAPI_PATH, Door, refusal_response
from autopilot.gateway.ledger import Ledger
from autopilot.gateway.mcp_endpoint import McpEndpoint
from autopilot.gateway.sessions import Sessions
from autopilot.gateway.setup import Refusal, Setup
from autopilot.preflight.loading.documents import Document
from autopilot.preflight.loading.fields import explained

_ERRORS: dict[int | str, dict[str, Any]] = {
    "4XX": {
        "model": messages.Error,
        "description": "400 a bad body or candidate, 401 no known token, 403 no right, 404 an unknown case or session, "
        "409 a run that has not ended or cannot be played, 413 too large, 429 a full queue.",
    },
    503: {"model": messages.Error, "description": "The suite or the config file does not load."},
}


def _routes(sessions: Sessions, ledger: Ledger) -> APIRouter:
    # `Door` checks the token. This dependency only puts the scheme in the OpenAPI document.
    router = APIRouter(prefix="/v1", responses=_ERRORS, dependencies=[Depends(HTTPBearer(auto_error=False))])

    @router.get("/preflight/cases")
    def list_cases(request: Request, agent: str) -> messages.Cases:
        """An agent's cases, by id."""
        cases = request.state.setup.suite.cases_of(agent)
        return messages.Cases(agent=agent, cases=[messages.ListedCase(**dict(case)) for case in cases])

    @router.post("/agents/{name}/runs", status_code=HTTPStatus.CREATED)
    def launch(request: Request, name: str, body: messages.Launch) -> messages.Launched:
        """Run a candidate definition once, in the clamp."""
        return sessions.launch(request.state.setup, request.state.caller, name, body)

    @router.get("/sessions/{session}/result")
    def read_result(request: Request, session: str) -> messages.RunResult:
        """A run's result, once it has ended."""
        return ledger.result(request.state.setup, request.state.caller, session)

    @router.post("/preflight/score")
    def score(request: Request, body: messages.ScoreRequest) -> messages.Finished | messages.Unfinished:
        """Score sessions, and record the result once all have ended. It is safe to poll."""
        return ledger.score(request.state.setup, request.state.caller, body)

    @router.get("/agents/{name}/records")
    def list_records(
        request: Request,
        name: str,
        fingerprint: Annotated[str | None, Query(description="Only the runs of this definition.")] = None,
        limit: Annotated[int, Query(ge=1, le=10_000, description="How many of the newest sessions.")] = 1000,
    ) -> messages.Records:
        """An agent's run records, oldest first, each with its definition's result as it stands."""
        records = ledger.records(request.state.setup, request.state.caller, name, fingerprint, limit)
        return messages.Records(agent=name, records=records)

    return router


def _error_response(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        error = explained(first | {"loc": first["loc"][1:]}, Document(first["loc"][0], None))
    return refusal_response(error if isinstance(error, Refusal) else Refusal(HTTPStatus.BAD_REQUEST, str(error)))


def application(setup: Callable[[], Setup], sessions: Sessions, ledger: Ledger, urls: Collection[str] = ()) -> FastAPI:
    """`urls` are the addresses at which the gateway is reached."""
    mcp = McpEndpoint()
    app = FastAPI(
        title="Autopilot gateway",
        version=version("autopilot"),
        lifespan=lambda _: mcp.manager.run(),
        openapi_url=OPENAPI_PATH,
        docs_url=None,  # these pages load their scripts from another host
        redoc_url=None,
        redirect_slashes=False,
    )
    app.include_router(_routes(sessions, ledger))
    app.router.routes.append(Route(MCP_PATH, mcp))
    app.add_middleware(Door, setup=setup, sessions=sessions, urls=urls)
    for kind in (Refusal, InputError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _error_response)
    return app
