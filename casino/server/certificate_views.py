"""Pages that give a tablet the house's certificate. Under TLS, plain HTTP serves only these."""

from collections.abc import Callable
from http import HTTPStatus
from urllib.parse import urlencode

from cryptography.hazmat.primitives.serialization import Encoding
from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache

from casino.refusals import refusal
from casino.roles import public
from casino.server import certificates

Handler = Callable[[HttpRequest], HttpResponse]


@public
@never_cache
def page(request: HttpRequest) -> HttpResponse:
    wanted = request.GET.get("next", "")
    ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
    site = f"https://{request.get_host()}"
    context = {"authority": _authority(), "site": site, "onward": site + (wanted if ours else "/")}
    return render(request, "casino/certificate.html", context)


@public
@never_cache
def download(request: HttpRequest) -> HttpResponse:
    # With this type, and not as an attachment, Safari offers to install it.
    return HttpResponse(
        _authority().certificate.public_bytes(Encoding.PEM),
        content_type="application/x-x509-ca-cert",
    )


def require_tls(get_response: Handler) -> Handler:
    """Middleware. It does not redirect to TLS, where a new tablet would meet only a warning."""
    if not settings.CHUNG_OWN_TLS:
        raise MiddlewareNotUsed
    in_clear = {reverse(name) for name in ("certificate", "certificate-file", "health")}

    def guard(request: HttpRequest) -> HttpResponse:
        if request.is_secure() or request.path in in_clear:
            return get_response(request)
        accept = request.headers.get("Accept", "")
        if request.method == "GET" and "text/html" in accept:
            query = urlencode({"next": request.get_full_path()})
            return redirect(f"{reverse('certificate')}?{query}")
        site = request.get_host()
        message = (
            f"This server takes only TLS: use https://{site}/. "
            f"Its certificate is at http://{site}{reverse('certificate')}."
        )
        return refusal(request.path, accept, HTTPStatus.FORBIDDEN, message)

    return guard


def _authority() -> certificates.Authority:
    if not settings.CHUNG_OWN_TLS:
        raise Http404
    return certificates.authority()
