"""Serves moto on loopback until standard input ends, which it does after the parent's crash too.

moto_server gives the same answers, and needs about twice the time for each.
"""

import functools
import gc
import os
import sys
import threading
from wsgiref.simple_server import WSGIRequestHandler, make_server

gc.set_threshold(200_000)

import moto.backends
import moto.core.responses
import moto.route53.responses
from moto.ec2.models.core import TaggedEC2Resource
from moto.ec2.utils import EC2_PREFIX_TO_RESOURCE, get_prefix
from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app

# moto works these out again for each request.
modules = list(moto.backends.list_of_moto_modules())
moto.backends.list_of_moto_modules = lambda: modules
moto.core.responses.method_names_from_class = functools.cache(moto.core.responses.method_names_from_class)
moto.route53.responses.Template = functools.cache(moto.route53.responses.Template)


def get_tags(resource):
    """Replaces a search through all tags of the account, with which a listing takes quadratic time."""
    tags = resource.ec2_backend.tags.get(resource.id, {})
    kind = EC2_PREFIX_TO_RESOURCE.get(get_prefix(resource.id), "") if tags else ""
    return [
        {"resource_id": resource.id, "key": key, "value": value, "resource_type": kind} for key, value in tags.items()
    ]


TaggedEC2Resource.get_tags = get_tags


class QuietHandler(WSGIRequestHandler):
    def log_message(self, *_):
        pass


server = make_server("127.0.0.1", 0, DomainDispatcherApplication(create_backend_app), handler_class=QuietHandler)
threading.Thread(target=server.serve_forever, daemon=True).start()
print(f"Running on http://127.0.0.1:{server.server_port}", flush=True)
sys.stdin.read()
os._exit(0)
