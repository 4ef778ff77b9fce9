import hashlib
import json
import shlex
from dataclasses import replace

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from graphs.credentials import service
from graphs.credentials.oauth import OAuthSettings
from graphs.engine.phrases import Failure
from graphs.mail import servers
from graphs.messengers.interface import Account
from graphs.models.builtin import chosen_chat_model
from graphs.models.fields import ExactJson, unseal
from graphs.models.names import row_named
from graphs.models.teams import Team
from graphs.nodes import references
from graphs.nodes.support.services import StdioServer
from graphs.providers import connection as providers
from graphs.providers.addresses import ANYWHERE, Reach
from graphs.providers.presets import PROVIDERS
from graphs.providers.web_search import ENGINES
from graphs.tables.addresses import Database, parse_address


class AllowedNetwork(models.Model):
    """A private network that everybody's graphs may reach."""

    network = models.CharField(_("Network"), max_length=50, unique=True)


def common_reach() -> Reach:
    stored = AllowedNetwork.objects.order_by("network").values_list("network", flat=True)
    return Reach((*settings.ALLOWED_NETWORKS, *stored))


class Connection(models.Model):
    """A model provider, a service, a database, a mail server or a bot, with its secret. Graphs hold only its name."""

    class Auth(models.TextChoices):
        HEADER = service.HEADER, _("A key in a header")
        QUERY = service.QUERY, _("A key in the query")
        BASIC = service.BASIC, _("Basic: a user and a password")
        CLIENT_CREDENTIALS = service.CLIENT_CREDENTIALS, _("OAuth, by client credentials")
        OAUTH = service.OAUTH, _("OAuth, by browser")

    HTTP = "http"
    MCP = "mcp"
    SERVICES = (HTTP, MCP)
    SQL = "sql"
    SMTP = "smtp"
    TELEGRAM = "telegram"
    SLACK = "slack"
    MESSENGERS = (TELEGRAM, SLACK)
    TITLES = {
        MCP: _("MCP server"),
        HTTP: _("HTTP service"),
        SQL: _("SQL database"),
        SMTP: _("Mail server"),
        TELEGRAM: "Telegram",
        SLACK: "Slack",
    }

    team = models.ForeignKey(Team, models.CASCADE, related_name="connections")
    name = models.CharField(_("Name"), max_length=80)
    provider = models.CharField(max_length=20)
    base_url = models.CharField(_("Address"), max_length=500)
    sealed_key = models.TextField(blank=True)
    header = models.CharField(_("Header"), max_length=80, default="Authorization")
    model = models.CharField(_("Default model"), max_length=200, blank=True)
    timeout = models.PositiveIntegerField(_("Timeout, seconds"), default=120)
    calls_at_once = models.PositiveIntegerField(null=True, blank=True)
    protocol = models.CharField(_("Protocol"), max_length=20, blank=True)  # empty: the provider's usual one
    sealed_headers = models.TextField(blank=True)
    body_fields = ExactJson(default=dict, blank=True)
    prices = models.TextField(blank=True)  # see `prices.own_rates`
    writable = models.BooleanField(_("Queries may change data"), default=False)
    sender = models.CharField(_("Sender"), max_length=300, blank=True)  # of a mail server's mails
    sealed_app_token = models.TextField(blank=True)  # Slack's second token
    trusted = models.BooleanField(default=False)  # the server's administrator gave its address
    # How a service is told who calls. `sealed_key` holds the key, the password or the client's secret.
    auth = models.CharField(_("Authentication"), max_length=20, choices=Auth.choices, default=Auth.HEADER)
    parameter = models.CharField(_("Parameter"), max_length=80, blank=True)
    username = models.CharField(_("User"), max_length=200, blank=True)
    authorization_url = models.CharField(_("Authorization URL"), max_length=500, blank=True)
    token_url = models.CharField(_("Token URL"), max_length=500, blank=True)
    client_id = models.CharField(_("Client ID"), max_length=500, blank=True)
    scope = models.CharField(_("OAuth scope"), max_length=2000, blank=True)
    per_person = models.BooleanField(_("Each person signs in for themselves"), default=False)
    issuer = models.TextField(
        blank=True
    )  # the first that an MCP server named for the client, whose secret no other gets

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["team", "name"], name="one_connection_name")]

    @property
    def provider_title(self) -> object:
        return self.TITLES.get(self.provider) or (PROVIDERS | ENGINES)[self.provider].title

    @property
    def kind(self) -> str:
        """Of the settings that can name it."""
        kinds = {self.SQL: "database", self.SMTP: "mail"} | dict.fromkeys(ENGINES, "search")
        kinds |= dict.fromkeys(self.SERVICES, "service") | dict.fromkeys(self.MESSENGERS, "messenger")
        return kinds.get(self.provider, "connection")

    @property
    def has_a_test(self) -> bool:
        """A mail server and a bot are tried out whenever they are saved."""
        if self.provider == self.HTTP:
            return self.auth == self.Auth.CLIENT_CREDENTIALS
        return self.provider not in (self.SMTP, *self.MESSENGERS)

    @property
    def has_tokens(self) -> bool:
        return self.auth in (self.Auth.CLIENT_CREDENTIALS, self.Auth.OAUTH)

    @property
    def signs_in_by_browser(self) -> bool:
        return self.auth == self.Auth.OAUTH

    @property
    def terms(self) -> str:
        """A digest of all that decides where a token goes, and whom it serves. One is used only under the same."""
        terms = (self.base_url, str(self.auth), self.authorization_url, self.token_url, self.client_id, self.scope)
        return hashlib.sha256(ascii((*terms, self.per_person)).encode()).hexdigest()

    def headers(self) -> dict[str, str]:
        return json.loads(unseal(self.sealed_headers, self.name) or "{}")

    def for_models(self) -> providers.Connection:
        return providers.Connection(
            self.name,
            self.provider,
            self.base_url,
            key=unseal(self.sealed_key, self.name),
            model=self.model,
            reach=self._reach(),
            idle_seconds=self.timeout,
            protocol=self.protocol,
            headers=tuple(self.headers().items()),
            body_fields=self.body_fields,
            prices=self.prices,
            calls_at_once=self.calls_at_once,
        )

    def for_requests(self, tokens: service.TokenSource | None = None) -> service.HttpService:
        """With no `tokens`, one that uses OAuth sends no credential."""
        key = "" if self.has_tokens else unseal(self.sealed_key, self.name)
        return service.HttpService(
            self.base_url, self.header, key, self._reach(), self.auth, self.parameter, self.username, tokens
        )

    def for_oauth(self) -> OAuthSettings:
        return OAuthSettings(
            name=self.name,
            address=self.base_url,
            is_discovered=self.provider == self.MCP and not self.token_url,
            by_browser=self.signs_in_by_browser,
            authorization_url=self.authorization_url,
            token_url=self.token_url,
            client_id=self.client_id,
            client_secret=unseal(self.sealed_key, self.name),
            scope=self.scope,
            issuer=self.issuer,
            reach=self._reach(),
            common_reach=common_reach(),
        )

    def for_queries(self) -> Database:
        return Database(parse_address(self.base_url), unseal(self.sealed_key, self.name), self.writable, self._reach())

    def for_mail(self) -> servers.MailServer:
        password = unseal(self.sealed_key, self.name)
        return servers.MailServer(servers.parse_address(self.base_url), password, self.sender, self._reach())

    def for_messages(self) -> Account:
        tokens = (unseal(sealed, self.name) for sealed in (self.sealed_key, self.sealed_app_token))
        return Account(self.provider, self.base_url, self._reach(), *tokens)

    def _reach(self) -> Reach:
        return ANYWHERE if self.trusted else common_reach()


class LocalMcpServer(models.Model):
    """A command that the graphs of chosen teams may start. Only the server's administrator defines these."""

    name = models.CharField(_("Name"), max_length=80, unique=True)
    command = models.CharField(_("Command"), max_length=2000)
    sealed_environment = models.TextField(blank=True)
    teams: "models.ManyToManyField[Team, LocalMcpGrant]" = models.ManyToManyField(
        Team, through="LocalMcpGrant", related_name="local_servers"
    )

    class Meta:
        ordering = ["name"]

    def resolve(self) -> StdioServer:
        return StdioServer(shlex.split(self.command), json.loads(unseal(self.sealed_environment, self.name) or "{}"))


class LocalMcpGrant(models.Model):
    """Lets one team start one local MCP server. It is spelled out because a backup leaves implicit tables out."""

    server = models.ForeignKey(LocalMcpServer, models.CASCADE, related_name="+")
    team = models.ForeignKey(Team, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["server", "team"], name="one_local_mcp_grant")]


def model_connection(team_id: int | None, name: str) -> providers.Connection:
    """The server's connection of this name, or else the team's. Raises Failure."""
    if connection := providers.server_connection(name):
        return replace(connection, model=chosen_chat_model()) if connection.is_builtin else connection
    providers_of_team = Connection.objects.filter(team=team_id, provider__in=PROVIDERS)
    if not (stored := row_named(providers_of_team, team_id, "connection", name)):
        raise Failure(references.unknown("connection", name))
    return stored.for_models()
