from django.http import HttpResponsePermanentRedirect
from django.middleware import common


class SameRequestRedirect(HttpResponsePermanentRedirect):
    status_code = 308


class CommonMiddleware(common.CommonMiddleware):
    """Adds a missing final slash with a 308, since a client follows a 301 by dropping its POST."""

    response_redirect_class = SameRequestRedirect
