#pragma once

#include "engine/pinned_versions.h"

#include <QByteArray>

// The file of a pinned version. docs/versions.md lists its keys.
namespace kp::gui {

QByteArray recordOfPin(const Snapshot& pin);

/// Without its `id`. Nothing for a record that is damaged or of a later release.
std::optional<Snapshot> pinOfRecord(const QByteArray& bytes);

} // namespace kp::gui
