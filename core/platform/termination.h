#pragma once

namespace kp {

/// From now on SIGTERM, SIGHUP and SIGINT make the returned descriptor readable, for an event loop to see. Only the
/// second signal of a kind ends the process. Call it once.
int watchForTermination();

} // namespace kp
