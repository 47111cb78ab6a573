//! The layer, the file server and the client helpers, through their public interfaces.

#[cfg(target_os = "linux")]
mod browser;
mod charset;
mod client;
mod conditions;
mod folder;
mod protocol;
mod server;
mod streaming;

use std::convert::Infallible;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;

use axum::body::Body;
use bukva::Encoding;
use bukva_http::CharsetLayer;
use bukva_http::serve::{Folder, Server};
use bytes::Bytes;
use http::{Request, Response};
use http_body_util::BodyExt;
use tower::{Service, ServiceExt, service_fn};

const RUSSIAN: &str = "Каждую весну мы уезжаем в деревню, где старый дом стоит на берегу реки, \
    а по вечерам слышно, как в саду поют птицы.";

const BOTH_MODES: [fn() -> CharsetLayer; 2] = [CharsetLayer::new, transcoding];

fn transcoding() -> CharsetLayer {
    CharsetLayer::new().transcode()
}

fn encode(text: &str, encoding: Encoding) -> Vec<u8> {
    encoding.encode(text).unwrap().into_owned()
}

/// A Russian page that declares KOI8-R.
fn declared_text() -> String {
    format!("<meta charset=koi8-r><p>{RUSSIAN}")
}

fn declared_page() -> Vec<u8> {
    encode(&declared_text(), Encoding::KOI8_R)
}

fn request(method: &str, path: &str, headers: &[(&str, &str)]) -> Request<Body> {
    let start = Request::builder().method(method).uri(path);
    headers
        .iter()
        .fold(start, |builder, (name, value)| builder.header(*name, *value))
        .body(Body::empty())
        .unwrap()
}

fn response(headers: &[(&str, &str)], body: impl Into<Body>) -> Response<Body> {
    let start = Response::builder();
    headers
        .iter()
        .fold(start, |builder, (name, value)| builder.header(*name, *value))
        .body(body.into())
        .unwrap()
}

/// What a GET receives when the application behind `layer` gives `response`.
async fn pass(layer: CharsetLayer, response: Response<Body>) -> Response<Body> {
    let response = std::sync::Arc::new(std::sync::Mutex::new(Some(response)));
    let application = service_fn(move |_| {
        std::future::ready(Ok::<_, Infallible>(response.lock().unwrap().take().unwrap()))
    });
    let Ok(response) = layer.wrap(application).oneshot(request("GET", "/", &[])).await;
    response.map(Body::new)
}

async fn collect(
    response: Response<impl http_body::Body<Error: std::fmt::Debug>>,
) -> Response<Bytes> {
    let (head, body) = response.into_parts();
    Response::from_parts(head, body.collect().await.unwrap().to_bytes())
}

async fn ask<S, B>(service: &S, request: Request<Body>) -> Response<Bytes>
where
    S: Service<Request<Body>, Response = Response<B>, Error = Infallible> + Clone,
    B: http_body::Body<Error: std::fmt::Debug>,
{
    let Ok(response) = service.clone().oneshot(request).await;
    collect(response).await
}

fn header<'a, B>(response: &'a Response<B>, name: &str) -> Option<&'a str> {
    response.headers().get(name).map(|value| value.to_str().unwrap())
}

fn site(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    folder
}

fn loopback() -> Server {
    Server::bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap()
}

/// Serves `folder` until the tests end.
fn start(server: Server, layer: CharsetLayer, folder: &Path) -> SocketAddr {
    let (address, service) = (server.address(), layer.wrap(Folder::open(folder).unwrap()));
    std::thread::spawn(move || server.run(service, |_| ()));
    address
}
