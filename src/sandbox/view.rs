//! What a run may see of this machine, besides its own scratch folders. It can only read it.

use std::collections::BTreeSet;
use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use super::dependencies::DependencyFolder;
use super::toolchains::{self, Toolchains, search_path};
use crate::code::text::WordList;
use crate::process::platform;
use crate::store::native_path;

/// The folders of the system's own programs and libraries.
const SYSTEM_FOLDERS: WordList = WordList(
    "/usr /bin /sbin /lib /lib32 /lib64 /libx32 /nix/store /gnu/store /System/Library \
     /System/Cryptexes /Library/Apple /Library/Developer /Library/Frameworks /Library/Java \
     /Applications/Xcode.app /private/var/db/timezone /private/var/select",
);
/// What programs need of `/etc`. The rest of it may hold keys and passwords.
const SYSTEM_SETTINGS: WordList = WordList(
    "alternatives ca-certificates crypto-policies debian_version fonts gai.conf group host.conf hosts \
     java* ld.so.* ld-musl* locale.alias localtime maven mime.types nsswitch.conf os-release passwd perl \
     php* protocols python* resolv.conf services terminfo timezone",
);
/// The certificates of authorities, which lie beside the machine's own keys.
const TRUST_STORES: WordList = WordList(
    "/etc/ssl/certs /etc/ssl/cert.pem /etc/ssl/openssl.cnf /etc/pki/ca-trust /etc/pki/tls/certs \
     /etc/pki/tls/cert.pem /etc/pki/tls/openssl.cnf",
);
/// The variables that name further certificates of authorities.
pub(super) const CERTIFICATE_VARIABLES: WordList = WordList(
    "CARGO_HTTP_CAINFO CURL_CA_BUNDLE GIT_SSL_CAINFO NODE_EXTRA_CA_CERTS PIP_CERT REQUESTS_CA_BUNDLE \
     SSL_CERT_DIR SSL_CERT_FILE",
);
/// The folders in which the tools of a JavaScript project keep caches among its dependencies.
const CACHES_AMONG_DEPENDENCIES: WordList = WordList(".cache .vite .vite-temp");
/// Where the tree is shown if the repository is bare.
const PLACE_WITHOUT_CHECKOUT: &str = "/checkout";
/// Where the home folder is shown if the user has none.
const PLACE_WITHOUT_HOME: &str = "/home/probe";

/// The parts of the machine that a run is shown.
pub(super) struct HostView {
    /// The user's checkout, in whose place a run sees the tree under test.
    pub checkout: PathBuf,
    /// The user's home folder, in whose place a run sees an empty one.
    pub home: PathBuf,
    pub shared: Vec<SharedPath>,
    /// What lies inside a shared folder, and must be covered.
    pub hidden: Vec<PathBuf>,
    /// The folders inside shared ones that a run gets a copy of, to write to.
    pub copied: BTreeSet<PathBuf>,
    /// The names of the compilers and interpreters that a run can start.
    pub tools: BTreeSet<&'static str>,
}

/// Whether a run can reach this machine's network.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Network {
    None,
    Shared,
}

/// A file or folder that a run may read.
pub(super) struct SharedPath {
    pub source: PathBuf,
    /// Where the run finds it.
    pub place: PathBuf,
}

impl HostView {
    /// The system and the user's toolchains. The git directory stays hidden, wherever it is.
    pub fn new(checkout: Option<&Path>, git_dir: &Path, dependencies: &[DependencyFolder]) -> Self {
        let checkout = checkout.unwrap_or(Path::new(PLACE_WITHOUT_CHECKOUT));
        let home = platform::home().filter(|home| home.parent().is_some());
        let home = home.unwrap_or(PLACE_WITHOUT_HOME.into());
        let real_home = home.canonicalize().unwrap_or(home.clone());
        let temporary = env::temp_dir();
        let private = [
            &home,
            &real_home,
            checkout,
            git_dir,
            &temporary,
            Path::new("/tmp"),
        ];

        let mut program_folders = search_path();
        program_folders.extend(dependencies.iter().map(|it| it.source.join("bin")));
        let toolchains = Toolchains::find(&program_folders, &home, &private);
        let mut paths = system_paths();
        paths.extend(toolchains.paths);
        let certificates = CERTIFICATE_VARIABLES.iter().filter_map(env::var_os);
        paths.extend(
            certificates
                .map(PathBuf::from)
                .filter(|path| path.is_absolute()),
        );
        paths.retain(|path| {
            !path.starts_with(checkout)
                && !private.iter().any(|it| it == path)
                && path.parent().is_some()
                && path.exists()
        });

        let mut hidden: Vec<PathBuf> = paths
            .iter()
            .flat_map(|it| toolchains::credentials_in(it))
            .collect();
        hidden.extend(toolchains::credentials_in(Path::new("/usr/local")));
        hidden.extend([git_dir.to_owned(), real_home]);
        hidden.extend(platform::cache_home().map(|cache| cache.join("proofmark")));
        // The main checkout of a linked work tree.
        hidden.extend(
            git_dir
                .parent()
                .filter(|_| git_dir.ends_with(".git"))
                .map(Path::to_owned),
        );

        let mut view = Self {
            checkout: checkout.to_owned(),
            home,
            shared: Vec::new(),
            hidden: Vec::new(),
            copied: BTreeSet::new(),
            tools: toolchains.names,
        };
        for path in paths {
            if !view.shows(&path) {
                view.share(path.clone(), path);
            }
        }
        hidden.retain(|path| {
            view.shows(path) && path != &view.home && !path.starts_with(checkout) && path.exists()
        });
        view.hidden = hidden;
        view
    }

    /// Also shows the packages that the user's tools have downloaded. A setup downloads its own.
    pub fn share_downloads(&mut self) {
        for (source, path) in toolchains::downloads(&self.home) {
            self.share(source, self.home.join(path));
        }
    }

    /// Also shows one of the user's dependency folders, in the tree.
    pub fn share_dependency(&mut self, folder: &DependencyFolder) {
        let place = self.checkout.join(native_path(&folder.path));
        for file in toolchains::credentials_in(&folder.source) {
            self.hidden.extend(
                file.strip_prefix(&folder.source)
                    .map(|name| place.join(name)),
            );
        }
        // Covered with an empty folder, a cache can be written.
        for cache in CACHES_AMONG_DEPENDENCIES.iter() {
            if folder.source.join(cache).is_dir() {
                self.hidden.push(place.join(cache));
            }
        }
        self.share(folder.source.clone(), place);
    }

    /// Gives runs their own copy of each version manager's shims, which it rewrites after every install.
    pub fn copy_shims(&mut self) {
        let mut shims = search_path();
        shims.retain(|folder| folder.ends_with("shims") && folder.is_dir() && self.shows(folder));
        self.copied = shims.into_iter().collect();
    }

    fn share(&mut self, source: PathBuf, place: PathBuf) {
        self.shared.push(SharedPath { source, place });
    }

    /// Whether a path is inside a shared folder, and not under the home folder that covers it.
    fn shows(&self, path: &Path) -> bool {
        let mut places = self.shared.iter().map(|shared| &shared.place);
        places.any(|place| {
            let is_covered = path.starts_with(&self.home) && self.home.starts_with(place);
            path.starts_with(place) && !is_covered
        })
    }
}

fn system_paths() -> BTreeSet<PathBuf> {
    let folders = SYSTEM_FOLDERS.iter().chain(TRUST_STORES.iter());
    let mut paths: BTreeSet<PathBuf> = folders.map(PathBuf::from).collect();
    for entry in fs::read_dir("/etc").into_iter().flatten().flatten() {
        if SYSTEM_SETTINGS.has(&entry.file_name().to_string_lossy()) {
            paths.insert(entry.path());
        }
    }
    paths
}
