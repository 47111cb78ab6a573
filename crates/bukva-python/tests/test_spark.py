"""The data source on a cluster of two executor processes."""

import json
import shutil
import sys

import pytest
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession
from pyspark.sql.functions import spark_partition_id
from pyspark.sql.types import StringType, StructField, StructType

from bukva.spark import WarcSource


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("spark")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        session = (
            SparkSession.builder.master("local-cluster[2,1,1024]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", "false")
            .config("spark.task.maxFailures", "1")
            .config("spark.sql.warehouse.dir", str(scratch))
            .getOrCreate()
        )
        yield session
        session.stop()


def test_rows_are_the_pages_of_the_command(spark, archives, pages_of_the_command):
    frame = spark.read.format("bukva").load(str(archives))
    found, partitions = {name: [] for name in pages_of_the_command}, set()
    for row in frame.withColumn("partition", spark_partition_id()).collect():
        page = row.asDict()
        partitions.add(page.pop("partition"))
        found[page.pop("path").rpartition("/")[2]].append(page)
    assert found == pages_of_the_command
    assert len(partitions) == sum(map(bool, found.values()))


def test_another_file_system_a_glob_and_chosen_columns(spark, archives, pages_of_the_command):
    packed = shutil.make_archive(str(archives.parent / "packed"), "zip", archives)
    reader = spark.read.format("bukva").schema("text string")
    frame = reader.option("storageOptions", json.dumps({"fo": packed})).load("zip://brot*.gz")
    expected = [page["text"] for page in pages_of_the_command["brotli.warc.gz"]]
    assert [row.text for row in frame.collect()] == expected


def test_damage_can_fail_the_job(spark, archives):
    paths = [str(archives / "plain.warc"), str(archives / "cut.warc")]
    with pytest.raises(PySparkException, match="the record is cut short"):
        spark.read.format("bukva").option("failFast", "true").load(paths).collect()


def test_a_folder_is_read_without_its_hidden_parts(spark, archives, tmp_path):
    for name in ["day=1/a.warc", "_temporary/0/a.warc", ".a.warc"]:
        (copy := tmp_path / "_crawl" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(archives / "plain.warc", copy)
    paths = spark.read.format("bukva").load(str(tmp_path / "_crawl")).select("path").collect()
    assert {row.path.partition("_crawl/")[2] for row in paths} == {"day=1/a.warc"}


def test_a_file_that_cannot_be_read_is_named_and_passed(spark, archives, tmp_path, caplog):
    shutil.copy(archives / "plain.warc", tmp_path)
    (tmp_path / "bad.warc").write_bytes(b"BZh91AY")
    frame = spark.read.format("bukva").load(str(tmp_path))
    assert {row.path.rpartition("/")[2] for row in frame.collect()} == {"plain.warc"}

    # The executors' logs are out of reach, so the reader also runs here.
    assert read_here(frame.schema, path=str(tmp_path))
    assert "bad.warc' cannot be read: this is bzip2" in caplog.text
    with pytest.raises(OSError, match=r"bad\.warc': this is bzip2"):
        read_here(frame.schema, path=str(tmp_path), failFast="true")


def read_here(schema, **options):
    reader = WarcSource(options).reader(schema)
    batches = (batch for file in reader.partitions() for batch in reader.read(file))
    return [row for batch in batches for row in batch.to_pylist()]


def test_globs_and_options_are_obeyed_or_refused(tmp_path):
    schema = StructType([StructField("text", StringType())])
    header = "WARC/1.1\r\nWARC-Type: resource\r\nContent-Type: text/plain\r\nContent-Length: 1"
    for name in "abc":
        (tmp_path / f"{name}.warc").write_bytes(f"{header}\r\n\r\n{name}\r\n\r\n".encode())

    def texts(path="", **options):
        return "".join(
            row["text"] for row in read_here(schema, path=f"{tmp_path}/{path}", **options)
        )

    assert texts() == ""
    assert texts("{a,{c,d}}.warc", all_text="true") == "ac"
    assert texts(allText="True", pathGlobFilter="{b,c}.*", threads="2") == "bc"
    assert texts(allText="true", status="200,206") == ""
    for options in [{"alText": "true"}, {"allText": "yes"}, {"status": "2"}]:
        with pytest.raises(ValueError, match=next(iter(options))):
            texts(**options)
