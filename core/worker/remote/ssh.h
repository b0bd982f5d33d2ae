#pragma once

#include "platform/child_process.h"
#include "worker/remote/address.h"

#include <functional>
#include <stop_token>

// Logging in with the user's own ssh, whose configuration, keys and known hosts hold.
namespace kp::remote {

/// Hears what a login waits for, such as a place in Slurm's queue; an empty text when that is over.
using OnWaiting = std::function<void(const std::string& text)>;

/// Has ssh put its questions through this program and not the terminal, unless the user has chosen such a program.
/// It is started with the question as its argument and `askingVariable` set. Call it before any thread begins.
void askThrough(const std::filesystem::path& program);
constexpr const char* askingVariable = "KERNELPAD_ASKS_FOR_SSH";

/// An ssh whose channel leads to a hub of this version. Throws Unavailable, KpadMissing, or WorkerLost after a stop.
std::unique_ptr<ChildProcess> logIn(const RemoteHost& host, const std::stop_token& stop, const OnWaiting& onWaiting);

/// Lets ssh end by itself if it does so soon, since the far end has then cleaned up.
void logOut(const ChildProcess& ssh);

/// What ssh and the programs behind it said last, as a sentence; else how it ended.
std::string lastWordsOf(const ChildProcess& ssh);

/// Where copyKpad() puts the program, for a message.
std::string placeOfCopy();
/// Puts `kpad` where logIn() looks first, if it runs there. Throws Unavailable, or WorkerLost after a stop.
void copyKpad(const RemoteHost& host, const std::filesystem::path& kpad, const std::stop_token& stop);

} // namespace kp::remote
