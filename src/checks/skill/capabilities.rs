use crate::package::Package;
use crate::report::skill::Capabilities;

pub fn capabilities(_package: &Package) -> Capabilities {
    Capabilities::default()
}
