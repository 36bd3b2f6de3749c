#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "platforms/settings/inputs.hpp"
#include "platforms/settings/setting.hpp"
#include "platforms/settings/values.hpp"
#include "programs/keys.hpp"

namespace wse {

/// What has been read of a platform so far.
struct Reading {
  Inputs inputs;
  std::vector<Setting> settings;
  /// What `--set` takes beside the platform's own keys at the top.
  std::vector<std::string_view> other_top_keys;
};

/// `Keys` over a YAML mapping. It notes which keys were asked for, and what each came to.
class YamlKeys final : public Keys {
 public:
  YamlKeys(const Value& mapping, Reading& reading, std::vector<Setting::Step> path = {});

  bool has(std::string_view key) override;
  int integer(std::string_view key, Range<int> range, std::optional<int> fallback) override;
  double real(std::string_view key, Range<double> range, std::optional<double> fallback) override;
  bool boolean(std::string_view key, bool fallback) override;
  std::size_t choice(std::string_view key, const std::vector<std::string_view>& names,
                     std::optional<std::size_t> fallback) override;
  std::vector<std::size_t> choices(std::string_view key,
                                   const std::vector<std::string_view>& names) override;
  std::string text(std::string_view key, std::optional<std::string> fallback) override;
  std::variant<std::int64_t, double> number(std::string_view key) override;
  NumberArray numbers(std::string_view key) override;
  std::vector<int> integers(std::string_view key, Range<int> range) override;
  Form form(std::string_view key) override;
  std::vector<std::string> names() const override;
  InputFile file(std::string_view key) override;
  InputFile included_file(std::string_view key, const std::string& path) override;
  Keys& mapping(std::string_view key) override;
  std::vector<Keys*> mappings(std::string_view key) override;
  SourceLocation where(std::string_view key) const override;

  /// Declares the key, and gives its value if there is one.
  std::optional<Value> find(std::string_view key);

  /// Refuses a key, here or below, that was never asked for.
  void refuse_unknown_keys() const;
  /// The same, but only if it looks like one that was asked for in vain. When reading stops early,
  /// such a key is the likely cause, while others may just not have had their turn.
  void refuse_misspelt_keys() const;

 private:
  using Path = std::vector<Setting::Step>;

  /// Refuses a key that is absent, unless it `has_fallback`.
  std::optional<Value> require(std::string_view key, bool has_fallback = false);
  Path path_to(std::string_view key) const;
  void record(std::string_view key, Setting::Resolved value);
  YamlKeys& child(const Value& mapping, const Path& path);

  NodePtr node_;
  SourceLocation where_;
  Reading& reading_;
  Path path_;
  /// Each key that was asked for, and its entry or null.
  std::map<std::string, const Node::Entry*, std::less<>> asked_;
  std::set<const Node::Entry*> used_;
  std::map<Path, std::unique_ptr<YamlKeys>> children_;
};

}  // namespace wse
