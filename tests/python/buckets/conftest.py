"""Object stores on loopback, with made-up keys and no look-up of real ones."""

import os
import uuid
from threading import Thread

import boto3
import pytest
from moto.server import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import make_server


@pytest.fixture(autouse=True)
def no_real_cloud(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.upper().startswith(("AWS_", "GOOGLE_", "FSSPEC_", "GCSFS_")) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    settings = dict.fromkeys(["AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"], os.devnull) | {
        "AWS_ACCESS_KEY_ID": "made-up",
        "AWS_SECRET_ACCESS_KEY": "made-up-too",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "FSSPEC_CONFIG_DIR": str(tmp_path / "no-config"),
        "FSSPEC_GCS_TOKEN": "anon",
        "NO_GCE_CHECK": "true",
        "GCSFS_EXPERIMENTAL_ZB_HNS_SUPPORT": "false",  # it would ask Google what kind of bucket this is
        "MOTO_S3_DEFAULT_MAX_KEYS": "3",  # so that listings have several pages
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, value)


class S3:
    """moto's server with one bucket. It notes the keys that are fetched, and lets a test act just before each."""

    def __init__(self):
        self.moto = DomainDispatcherApplication(create_backend_app)
        self.server = make_server("127.0.0.1", 0, self.answer, threaded=True)
        self.endpoint = f"http://127.0.0.1:{self.server.port}"
        self.client = boto3.session.Session().client("s3", endpoint_url=self.endpoint)
        self.name = f"team-{uuid.uuid4().hex[:8]}"
        self.uri = f"s3://{self.name}/plane"
        self.fetched, self.later_pages, self.before_fetch = [], 0, lambda key: None

    def answer(self, request, respond):
        self.later_pages += "continuation-token" in request["QUERY_STRING"]
        if request["REQUEST_METHOD"] == "GET" and (key := request["PATH_INFO"].partition("/plane/")[2]):
            self.fetched.append(key)
            self.before_fetch(key)
        return self.moto(request, respond)

    def put(self, key, content):
        self.client.put_object(Bucket=self.name, Key=f"plane/{key}", Body=content)

    def upload(self, plane, *files):
        for path in files or plane.glob("*/dt=*/*.parquet"):
            self.put(path.relative_to(plane).as_posix(), path.read_bytes())

    def delete(self, key):
        self.client.delete_object(Bucket=self.name, Key=f"plane/{key}")

    def stop(self):
        self.server.shutdown()
        self.server.server_close()


@pytest.fixture
def s3(no_real_cloud, monkeypatch):
    store = S3()
    monkeypatch.setenv("AWS_ENDPOINT_URL", store.endpoint)
    Thread(target=store.server.serve_forever, args=[0.02], daemon=True).start()
    store.client.create_bucket(Bucket=store.name)
    yield store
    store.stop()
