"""Runs one OpenStack service in one process, on sqlite and with drivers that make nothing.

    launcher.py SERVICE tables DIR                          makes DIR/SERVICE.db
    launcher.py SERVICE serve DIR KEYSTONE_URL NEUTRON_URL  serves on file descriptor 3, until standard input closes

The fake transport reaches only its own process, so a service's API and workers share one.
"""

import sys

SERVICE, MODE, DIR = sys.argv[1:4]
KEYSTONE, NEUTRON = sys.argv[4:6] or ("", "")
del sys.argv[1:]

import os
import threading


def exit_with_parent(read=os.read):
    read(0, 1)
    os._exit(0)


if MODE == "serve":
    threading.Thread(target=exit_with_parent, daemon=True).start()
if SERVICE in ("cinder", "manila", "neutron"):
    import eventlet

    eventlet.monkey_patch()

import glob
import itertools
import socket
import sqlite3
import time
import uuid
from wsgiref import simple_server

ROOT = os.path.dirname(sys.prefix)
REGION = "RegionOne"
DATABASE = f"{DIR}/{SERVICE}.db"
ARGS = ["--config-file", f"{DIR}/{SERVICE}.conf"]
LOGIN = f"""auth_type = password
auth_url = {KEYSTONE}/v3
username = admin
password = admin
project_name = admin
user_domain_id = default
project_domain_id = default"""


def configure(settings):
    with open(ARGS[1], "w") as file:
        file.write(f"""[DEFAULT]
host = test
transport_url = fake:/
use_stderr = true
logging_context_format_string = %(asctime)s %(levelname)s %(name)s %(message)s
{settings}
[database]
connection = sqlite:///{DATABASE}
sqlite_synchronous = false
[oslo_concurrency]
lock_path = {DIR}
[keystone_authtoken]
{LOGIN}
www_authenticate_uri = http://keystone.invalid
interface = internal
token_cache_time = 3600
""")


def packaged(name):
    return (glob.glob(f"{ROOT}/etc/{SERVICE}/{name}") + glob.glob(f"{ROOT}/usr/share/{SERVICE}-common/{name}"))[0]


def make_ids_ascend():
    """Listings are sorted by ID. Random IDs would give each recording other pages."""
    from oslo_utils import uuidutils

    counter = itertools.count(1)

    def generate(dashed=True):
        made = uuid.UUID(f"{next(counter):08x}{uuid.uuid4().hex[8:]}")
        return str(made) if dashed else made.hex

    uuidutils.generate_uuid = generate


def serve(app, between_requests=lambda: None):
    """Answers one request at a time, because sqlite has one writer."""
    server = simple_server.WSGIServer(("127.0.0.1", 0), simple_server.WSGIRequestHandler, bind_and_activate=False)
    server.socket = socket.socket(fileno=3)
    server.server_name, server.server_port = server.socket.getsockname()
    server.setup_environ()
    server.set_app(app)
    server.service_actions = between_requests
    server.serve_forever(poll_interval=0.2)


def keystone():
    configure(f"""[cache]
enabled = true
backend = oslo_cache.dict
[identity]
password_hash_rounds = 4
[token]
expiration = 86400
[fernet_tokens]
key_repository = {DIR}/keys
[fernet_receipts]
key_repository = {DIR}/keys
[credential]
key_repository = {DIR}/keys""")
    from keystone import server
    from keystone.common.sql import upgrades

    if MODE == "tables":
        server.configure(config_files=ARGS[1:])
        return upgrades.offline_sync_database_to_version()

    from cryptography import fernet
    from keystone.cmd import bootstrap
    from keystone.common import provider_api
    from keystone.server import backends
    from keystone.server.flask import core

    os.mkdir(f"{DIR}/keys", 0o700)
    for name in "01":
        with open(f"{DIR}/keys/{name}", "wb") as file:
            file.write(fernet.Fernet.generate_key())
    app = core.initialize_application(name="public", config_files=ARGS[1:])
    backends.load_backends = lambda: None  # they can be loaded only once
    first = bootstrap.Bootstrapper()
    first.admin_password = first.admin_username = first.project_name = first.admin_role_name = "admin"
    first.region_id, first.service_name, first.immutable_roles = REGION, "keystone", False
    first.public_url, first.internal_url = "http://keystone.invalid/v3", f"{KEYSTONE}/v3"
    first.bootstrap()
    # The proxy replaces these hosts.
    catalog = provider_api.ProviderAPIs.catalog_api
    for name, kind, path in [
        ("cinder", "volumev3", "/v3/%(project_id)s"),
        ("neutron", "network", ""),
        ("octavia", "load-balancer", ""),
    ]:
        catalog.create_service(name, dict(id=name, name=name, type=kind, enabled=True))
        url = f"http://{name}.invalid{path}"
        catalog.create_endpoint(
            name, dict(id=name, service_id=name, region_id=REGION, interface="public", url=url, enabled=True)
        )
    serve(app)


def cinder():
    configure(f"""state_path = {DIR}
api_paste_config = {packaged("api-paste.ini")}
auth_strategy = keystone
enabled_backends = fake
quota_volumes = -1
quota_snapshots = -1
backup_driver = cinder.backup.driver.NoopDriver
report_interval = 3600
service_down_time = 86400
scheduler_default_filters = AvailabilityZoneFilter
scheduler_driver_init_wait_time = 1
[coordination]
backend_url = file://{DIR}
[fake]
volume_driver = cinder.tests.fake_driver.FakeLoggingVolumeDriver
target_helper = fake""")
    from cinder import objects

    objects.register_all()
    from cinder import coordination, rpc, service
    from cinder.backup import driver
    from cinder.common import config
    from cinder.db import migration
    from oslo_log import log
    from oslo_service import wsgi

    config.CONF(ARGS, project="cinder")
    log.setup(config.CONF, "cinder")
    if MODE == "tables":
        return migration.db_sync()
    rpc.init(config.CONF)
    coordination.COORDINATOR.start()
    scheduler = service.Service.create(binary="cinder-scheduler")
    scheduler.start()
    volume = service.Service.create(host="test@fake", service_name="fake", binary="cinder-volume")
    volume.start()

    class NoopDriver(driver.BackupDriver):
        backup = restore = delete_backup = lambda *_: None

    driver.NoopDriver = NoopDriver
    backup = service.Service.create(service_name="backup", binary="cinder-backup")
    # There is no device to attach and read.
    backup.manager._start_backup = lambda *args: backup.manager._finish_backup(*args, None)
    # Otherwise the first report tells the scheduler that the service is down.
    backup.manager.is_initialized = True
    backup.start()
    while not scheduler.manager.driver.is_ready():
        time.sleep(0.1)
    serve(wsgi.Loader(config.CONF).load_app("osapi_volume"))


def manila():
    configure(f"""state_path = {DIR}
api_paste_config = {packaged("api-paste.ini")}
auth_strategy = keystone
my_ip = 127.0.0.1
enabled_share_backends = fake
default_share_type = default
report_interval = 3600
service_down_time = 86400
[coordination]
backend_url = file://{DIR}
[fake]
share_driver = manila.tests.share.drivers.dummy.DummyDriver
driver_handles_share_servers = false
dummy_driver_default_driver_method_delay = 0""")
    from manila.common import config
    from oslo_log import log

    config.CONF(ARGS, project="manila")
    log.setup(config.CONF, "manila")
    from manila import rpc, service
    from manila.db.sqlalchemy import api, models
    from oslo_service import wsgi

    if MODE == "tables":
        return models.BASE.metadata.create_all(api.get_engine())
    # A deletion writes in two sessions at once, and sqlite has one writer. Without BEGIN, each write commits itself.
    api.get_engine().dispatch.begin.clear()
    rpc.init(config.CONF)
    scheduler = service.Service.create(binary="manila-scheduler")
    scheduler.start()
    service.Service.create(host="test@fake", service_name="fake", binary="manila-share", coordination=True).start()
    while not scheduler.manager.driver.host_manager.service_states:
        time.sleep(0.1)
    serve(wsgi.Loader(config.CONF).load_app("osapi_share"))


def neutron():
    # Later releases hide these from a user without a role for reading, and give no error.
    with open(f"{DIR}/neutron-policy.yaml", "w") as file:
        for kind in ("security_group", "floatingip", "port", "router"):
            file.write(f'"get_{kind}": "role:reader or role:member or role:admin"\n')
    configure(f"""state_path = {DIR}
api_paste_config = {packaged("api-paste.ini")}
auth_strategy = keystone
core_plugin = ml2
service_plugins = router
dhcp_agent_notification = false
router_auto_schedule = false
notify_nova_on_port_status_changes = false
notify_nova_on_port_data_changes = false
[ml2]
type_drivers = local,flat
tenant_network_types = local
extension_drivers = port_security
[oslo_policy]
policy_file = {DIR}/neutron-policy.yaml""")
    from neutron.common import config

    config.register_common_config_options()
    config.init(ARGS)
    config.setup_logging()
    if MODE == "tables":
        from neutron.db.migration.models import head
        from neutron_lib.db import api

        return head.get_metadata().create_all(api.get_context_manager().writer.get_engine())
    from neutron import objects

    objects.register_objects()
    config.set_config_defaults()
    serve(config.load_paste_app("neutron"))


def octavia():
    configure(f"""[api_settings]
enabled_provider_drivers = noop_driver:noop
default_provider_driver = noop_driver
[controller_worker]
network_driver = allowed_address_pairs_driver
compute_driver = compute_noop_driver
[certificates]
cert_manager = local_cert_manager
[neutron]
endpoint = {NEUTRON}
[service_auth]
{LOGIN}""")
    from octavia.api import app
    from octavia.api.drivers.noop_driver.driver import NoopProviderDriver
    from octavia.common import constants, service, utils
    from octavia.db import api, base_models, models, repositories
    from octavia_lib.api.drivers import provider_base

    if MODE == "tables":
        service.prepare_service(["octavia"] + ARGS)
        base_models.BASE.metadata.create_all(api.get_engine())
        session = api.get_session()
        with session.begin():
            session.add_all(models.ProvisioningStatus(name=name) for name in constants.SUPPORTED_PROVISIONING_STATUSES)
            session.add_all(models.OperatingStatus(name=name) for name in constants.SUPPORTED_OPERATING_STATUSES)
            session.add_all(models.LBTopology(name=name) for name in constants.SUPPORTED_LB_TOPOLOGIES)
        return

    # The noop driver invents a port and never finishes. Here Octavia makes a real port, and finish() plays its worker.
    pending = []
    NoopProviderDriver.create_vip_port = provider_base.ProviderDriver.create_vip_port
    NoopProviderDriver.loadbalancer_create = lambda _, lb: pending.append((lb.loadbalancer_id, constants.ACTIVE))
    NoopProviderDriver.loadbalancer_delete = lambda _, lb, cascade: pending.append((lb.loadbalancer_id, constants.DELETED))

    def finish():
        repository = repositories.LoadBalancerRepository()
        while pending:
            (lb_id, status), session = pending.pop(0), api.get_session()
            lb = repository.get(session, id=lb_id)
            if lb is None or "stays-pending" in lb.tags:
                continue
            if status == constants.DELETED:
                utils.get_network_driver().delete_port(lb.vip.port_id)
            repository.update(session, lb_id, provisioning_status=status)

    application, session = app.setup_app(argv=["octavia"] + ARGS), api.get_session()
    with session.begin():
        session.add_all([models.Protocol(name="TCP"), models.Algorithm(name="ROUND_ROBIN")])
    serve(application, finish)


if SERVICE in ("neutron", "octavia"):
    make_ids_ascend()
{"keystone": keystone, "cinder": cinder, "manila": manila, "neutron": neutron, "octavia": octavia}[SERVICE]()
# With a write-ahead log, a reader does not hold up the writer.
with sqlite3.connect(DATABASE) as database:
    database.execute("pragma journal_mode=wal")
database.close()
os._exit(0)
