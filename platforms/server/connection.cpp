#include "platforms/server/connection.hpp"

#include <poll.h>
#include <unistd.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "models/support/refusal.hpp"

namespace wse::server {
namespace {

bool has_client_gone() {
  pollfd output{.fd = STDOUT_FILENO};
  return poll(&output, 1, /*timeout=*/0) > 0;
}

bool is_empty_line_next() {
  std::streambuf& input = *std::cin.rdbuf();
  return input.in_avail() > 0 && input.sgetc() == '\n';
}

}  // namespace

Connection::Connection() {
  // Only then can the stream tell how much input is waiting.
  std::ios::sync_with_stdio(false);
}

std::optional<Message> Connection::receive() {
  is_interrupted_ = false;
  std::string line;
  // An interrupt may come too late for the request that it was meant for.
  if (!std::getline(std::cin >> std::ws, line)) {
    return std::nullopt;
  }
  Json header = Json::parse(line, nullptr, /*allow_exceptions=*/false);
  if (!header.is_object() || !header.value("bytes", Json(0U)).is_number_unsigned()) {
    throw Refusal("a request must be a JSON object on one line, and its 'bytes' a count");
  }
  const auto bytes = header.value("bytes", std::size_t{0});
  header.erase("bytes");
  Message message{header.dump(), {}};
  // Piece by piece, so that a wrong count takes no more memory than what has come.
  constexpr std::size_t piece_bytes = std::size_t{1} << 20;
  for (std::string& payload = message.payload; payload.size() < bytes;) {
    const std::size_t filled = payload.size();
    payload.resize(filled + std::min(piece_bytes, bytes - filled));
    if (!std::cin.read(&payload[filled], static_cast<std::streamsize>(payload.size() - filled))) {
      throw Refusal("the input ends within a request's bytes");
    }
  }
  return message;
}

void Connection::send(Json header, std::span<const std::byte> payload) {
  if (!payload.empty()) {
    header["bytes"] = payload.size();
  }
  const std::scoped_lock lock(mutex_);
  std::cout << header.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) << '\n';
  std::cout.write(reinterpret_cast<const char*>(payload.data()), std::ssize(payload)).flush();
}

bool Connection::is_interrupted() {
  // A look costs two system calls, which is more than a round of a small wafer does.
  constexpr std::chrono::milliseconds between_looks{10};
  const std::scoped_lock lock(mutex_);
  if (const auto now = std::chrono::steady_clock::now(); !is_interrupted_ && now >= next_look_) {
    next_look_ = now + between_looks;
    is_interrupted_ = is_empty_line_next() || has_client_gone();
  }
  return is_interrupted_;
}

}  // namespace wse::server
