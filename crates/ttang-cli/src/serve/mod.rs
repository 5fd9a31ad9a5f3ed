//! `ttang serve`: the embedded app, and a folder of the user's under /files/.

mod conditions;
mod files;
mod folder;
mod guard;
mod refusal;
mod site;
mod upload;
mod watch;

use std::io::{ErrorKind, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use axum::routing::get;
use axum::{Router, middleware};
use tokio::net::TcpListener;

use folder::Folder;
use guard::Guard;

/// Serve the demos and the level editor, and share a folder with them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ttang serve levels --port 8000")]
pub struct Arguments {
    /// The folder to share under /files/, where the editor saves levels
    dir: Option<PathBuf>,
    /// Let pages of this origin read the folder, such as your game at http://localhost:5173
    #[arg(long, value_name = "ORIGIN", requires = "dir")]
    allow_origin: Vec<String>,
    #[command(flatten)]
    network: Network,
}

#[derive(clap::Args)]
pub struct Network {
    /// The port to listen on; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 7878)]
    port: u16,
    /// Also serve phones on the local network. A shared folder then needs the printed token
    #[arg(long)]
    lan: bool,
}

impl From<Network> for Arguments {
    fn from(network: Network) -> Self {
        Self { dir: None, allow_origin: Vec::new(), network }
    }
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    tokio::runtime::Runtime::new()?.block_on(serve(arguments))?;
    Ok(ExitCode::SUCCESS)
}

async fn serve(Arguments { dir, allow_origin, network }: Arguments) -> Result<()> {
    let folder = dir.as_deref().map(Folder::open).transpose()?;
    let listener = listen(&network).await?;
    let port = listener.local_addr()?.port();
    let mut addresses = vec![IpAddr::from(Ipv4Addr::LOCALHOST)];
    if network.lan {
        let interfaces = if_addrs::get_if_addrs()?.into_iter().map(|interface| interface.ip());
        addresses.extend(interfaces.filter(|address| address.is_ipv4() && !address.is_loopback()));
    }
    let token = (network.lan && folder.is_some()).then(guard::new_token).transpose()?;

    let query = token.as_ref().map(|token| format!("?token={token}")).unwrap_or_default();
    let urls: String = addresses.iter().map(|address| format!("http://{address}:{port}/{query}\n")).collect();
    std::io::stdout().write_all(urls.as_bytes())?;
    if let Some(dir) = dir {
        eprintln!("Sharing {} under /files/. The editor is at /editor.", dir.display());
    }

    let guard = Arc::new(Guard { addresses, port, token, readers: allow_origin });
    let app = folder.map_or_else(Router::new, files::routes).fallback(get(site::page));
    Ok(axum::serve(listener, app.layer(middleware::from_fn_with_state(guard, guard::admit))).await?)
}

async fn listen(&Network { port, lan }: &Network) -> Result<TcpListener> {
    let address = if lan { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST };
    TcpListener::bind(SocketAddr::from((address, port))).await.map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => anyhow!("port {port} is in use; choose another with --port"),
        _ => anyhow!("cannot listen on port {port}: {error}"),
    })
}
