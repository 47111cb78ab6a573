//! Listening, timing out and stopping.

use std::convert::Infallible;
use std::error::Error;
use std::future::{pending, poll_fn};
use std::io;
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use bytes::Bytes;
use http::header::HOST;
use http::{Request, Response, StatusCode, Version};
use http_body::Body;
use http_body_util::{Either, Empty};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::runtime::Runtime;
use tokio_io_timeout::TimeoutWriter;
use tower_service::Service;

use super::Exchange;

const BACKLOG: u32 = 1024;
/// How much of a response may wait for a slow client, and the longest head of a request. hyper's
/// default is over 400 KB.
const BUFFER: usize = 128 * 1024;
/// How long the responses under way get to finish once the server is told to stop.
const GRACE: Duration = Duration::from_secs(5);
/// How long to wait for a connection to close when there is no room for another.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

/// An HTTP/1.1 server on a runtime of its own, for services that read no request bodies.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    timeout: Duration,
    stop: Pin<Box<dyn Future<Output = ()> + Send>>,
    runtime: Runtime,
}

impl Server {
    /// Starts listening, and raises the process's limit on open files as far as it may go.
    pub fn bind(address: SocketAddr) -> io::Result<Self> {
        // A connection takes two descriptors, and the usual limit is 1024.
        rlimit::increase_nofile_limit(u64::MAX)?;
        let runtime = Runtime::new()?;
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        // On Unix this allows a quick restart; on Windows it would let another program take the port.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        let listener = runtime.block_on(async { socket.listen(BACKLOG) })?;
        let (address, timeout) = (listener.local_addr()?, Duration::from_secs(30));
        Ok(Self { listener, address, timeout, stop: Box::pin(pending()), runtime })
    }

    /// Where the server listens, with the port that it was given if it asked for port 0.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Drops a client that takes this long to send a request, or to accept more of a response.
    /// The default is 30 seconds.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Makes [`run`](Self::run) return on an interrupt, or on Unix a termination signal.
    pub fn stop_on_signal(self) -> io::Result<Self> {
        let stop = {
            let _context = self.runtime.enter();
            Box::pin(signal()?)
        };
        Ok(Self { stop, ..self })
    }

    /// Answers requests with `service`, and tells `log` of each.
    pub fn run<S, B>(self, service: S, log: impl Fn(Exchange<'_>) + Send + Sync + 'static)
    where
        S: Service<Request<()>, Response = Response<B>, Error = Infallible>,
        S: Clone + Send + 'static,
        S::Future: Send,
        B: Body<Data = Bytes> + Send + 'static,
        B::Error: Into<Box<dyn Error + Send + Sync>>,
    {
        let Self { listener, timeout, mut stop, runtime, .. } = self;
        let log = Arc::new(log);
        let service = service_fn(move |request| answer(service.clone(), request, log.clone()));
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(timeout).max_buf_size(BUFFER);
        // Some old clients close their half of the connection as soon as the request is sent.
        http.half_close(true);

        runtime.block_on(async {
            let connections = GracefulShutdown::new();
            while let Some(stream) = accept(&listener, &mut stop).await {
                let connection = http.serve_connection(timed(stream, timeout), service.clone());
                tokio::spawn(connections.watch(connection));
            }
            drop(listener);
            // Whatever is still open after this is cut off.
            tokio::time::timeout(GRACE, connections.shutdown()).await.unwrap_or_default();
        });
        runtime.shutdown_background();
    }
}

/// The next connection, or `None` when it is time to stop.
async fn accept(
    listener: &TcpListener,
    stop: &mut Pin<Box<dyn Future<Output = ()> + Send>>,
) -> Option<TcpStream> {
    loop {
        let next = poll_fn(|context| match stop.as_mut().poll(context) {
            Poll::Ready(()) => Poll::Ready(None),
            Poll::Pending => listener.poll_accept(context).map(Some),
        });
        // Without TCP_NODELAY the last small piece of a response waits for an acknowledgement.
        match next.await?.and_then(|(stream, _)| stream.set_nodelay(true).map(|()| stream)) {
            Ok(stream) => return Some(stream),
            Err(_) => tokio::time::sleep(ACCEPT_PAUSE).await,
        }
    }
}

fn timed(stream: TcpStream, timeout: Duration) -> TokioIo<Pin<Box<TimeoutWriter<TcpStream>>>> {
    let mut stream = TimeoutWriter::new(stream);
    stream.set_timeout(Some(timeout));
    TokioIo::new(Box::pin(stream))
}

async fn answer<S, B>(
    mut service: S,
    request: Request<Incoming>,
    log: Arc<impl Fn(Exchange<'_>)>,
) -> Result<Response<Either<B, Empty<Bytes>>>, Infallible>
where
    S: Service<Request<()>, Response = Response<B>, Error = Infallible>,
{
    let (method, uri) = (request.method().clone(), request.uri().clone());
    let response = if names_its_host(&request) {
        poll_fn(|context| service.poll_ready(context)).await?;
        service.call(request.map(drop)).await?.map(Either::Left)
    } else {
        let mut refusal = Response::new(Either::Right(Empty::new()));
        *refusal.status_mut() = StatusCode::BAD_REQUEST;
        refusal
    };
    let (status, extensions) = (response.status(), response.extensions());
    log(Exchange { method: &method, path: uri.path(), status, extensions });
    Ok(response)
}

/// hyper leaves this check of RFC 9112, 3.2 to its users.
fn names_its_host(request: &Request<Incoming>) -> bool {
    match request.headers().get_all(HOST).iter().count() {
        0 => request.version() < Version::HTTP_11,
        count => count == 1,
    }
}

/// Starts listening for signals now, so that none is missed before the future is first polled.
#[cfg(unix)]
fn signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut signals = [signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?];
    Ok(poll_fn(move |context| {
        let came = signals.iter_mut().any(|signal| signal.poll_recv(context).is_ready());
        if came { Poll::Ready(()) } else { Poll::Pending }
    }))
}

#[cfg(windows)]
fn signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}
