//! Listening, timing out and stopping.

use std::convert::Infallible;
use std::error::Error;
use std::future::{pending, poll_fn};
use std::io;
use std::net::SocketAddr;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use bytes::Bytes;
use http::{Request, Response, StatusCode};
use http_body::Body;
use http_body_util::Either;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use socket2::{Domain, Socket, Type};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;
use tokio_io_timeout::TimeoutWriter;
use tower_service::Service;

use super::folder::plain;
use super::hosts::Hosts;
use super::{Exchange, FileBody, stop_signal};

const BACKLOG: i32 = 1024;
/// How much of a response may wait for a slow client, and the longest head of a request. hyper's
/// default is over 400 KB.
const BUFFER: usize = 128 * 1024;
/// How long the responses under way get to finish once the server is told to stop.
const GRACE: Duration = Duration::from_secs(5);
/// How long to wait for a connection to close when there is no room for another.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

/// An HTTP/1.1 server for services that read no request bodies.
#[derive(Debug)]
pub struct Server {
    listener: std::net::TcpListener,
    address: SocketAddr,
    hosts: Hosts,
    timeout: Duration,
    stops_on_signal: bool,
}

impl Server {
    /// Starts listening. Each connection will take up to two file descriptors.
    pub fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
        // On Unix this allows a quick restart; on Windows it would let another program take the port.
        socket.set_reuse_address(cfg!(unix))?;
        socket.set_nonblocking(true)?;
        socket.bind(&address.into())?;
        socket.listen(BACKLOG)?;
        let listener = std::net::TcpListener::from(socket);
        Ok(Self {
            address: listener.local_addr()?,
            listener,
            hosts: Hosts::for_listener(address.ip()),
            timeout: Duration::from_secs(30),
            stops_on_signal: false,
        })
    }

    /// Where the server listens, with the port that it was given if it asked for port 0.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Answers to this host name too.
    ///
    /// A server that listens on loopback, or has been given a name, answers only to its names, to
    /// `localhost` and to IP addresses. Other requests get a 421.
    pub fn host(mut self, name: &str) -> Self {
        self.hosts.add(name);
        self
    }

    /// Drops a client that takes this long to send a request, or to accept more of a response.
    /// The default is 30 seconds.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Makes [`run`](Self::run) return on an interrupt, or on Unix a termination signal.
    pub fn stop_on_signal(self) -> io::Result<Self> {
        Ok(Self { stops_on_signal: true, ..self })
    }

    /// Blocks on [`serve`](Self::serve), for a program that has no runtime of its own.
    pub fn run<S, B>(
        self,
        service: S,
        log: impl Fn(Exchange<'_>) + Send + Sync + 'static,
    ) -> io::Result<()>
    where
        S: Service<Request<()>, Response = Response<B>, Error = Infallible>,
        S: Clone + Send + 'static,
        S::Future: Send,
        B: Body<Data = Bytes> + Send + 'static,
        B::Error: Into<Box<dyn Error + Send + Sync>>,
    {
        Runtime::new()?.block_on(async {
            if self.stops_on_signal {
                self.serve(service, log, stop_signal()?).await
            } else {
                self.serve(service, log, pending()).await
            }
        })
    }

    /// Answers requests with `service` on the caller's runtime, and tells `log` of each. When `stop`
    /// completes, it stops listening and waits up to five seconds for the responses under way.
    pub async fn serve<S, B>(
        self,
        service: S,
        log: impl Fn(Exchange<'_>) + Send + Sync + 'static,
        stop: impl Future<Output = ()>,
    ) -> io::Result<()>
    where
        S: Service<Request<()>, Response = Response<B>, Error = Infallible>,
        S: Clone + Send + 'static,
        S::Future: Send,
        B: Body<Data = Bytes> + Send + 'static,
        B::Error: Into<Box<dyn Error + Send + Sync>>,
    {
        let Self { listener, hosts, timeout, .. } = self;
        let (listener, mut stop) = (TcpListener::from_std(listener)?, pin!(stop));
        let log = Arc::new(log);
        let hosts = Arc::new(hosts);
        let service = service_fn(move |request| {
            answer(service.clone(), hosts.refusal(&request), request, log.clone())
        });
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(timeout).max_buf_size(BUFFER);
        // Some old clients close their half of the connection as soon as the request is sent.
        http.half_close(true);

        let connections = GracefulShutdown::new();
        while let Some(stream) = accept(&listener, stop.as_mut()).await {
            let connection = http.serve_connection(timed(stream, timeout), service.clone());
            tokio::spawn(connections.watch(connection));
        }
        drop(listener);
        // Whatever is still open after this ends with the runtime.
        tokio::time::timeout(GRACE, connections.shutdown()).await.unwrap_or_default();
        Ok(())
    }
}

/// The next connection, or `None` when it is time to stop.
async fn accept(
    listener: &TcpListener,
    mut stop: Pin<&mut impl Future<Output = ()>>,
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
    refusal: Option<StatusCode>,
    request: Request<Incoming>,
    log: Arc<impl Fn(Exchange<'_>)>,
) -> Result<Response<Either<B, FileBody>>, Infallible>
where
    S: Service<Request<()>, Response = Response<B>, Error = Infallible>,
{
    let (method, uri) = (request.method().clone(), request.uri().clone());
    let response = match refusal {
        Some(status) => plain(status).map(Either::Right),
        None => {
            poll_fn(|context| service.poll_ready(context)).await?;
            service.call(request.map(drop)).await?.map(Either::Left)
        }
    };
    let (status, extensions) = (response.status(), response.extensions());
    log(Exchange { method: &method, path: uri.path(), status, extensions });
    Ok(response)
}
