#include "platforms/page/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "models/support/embedded_file.hpp"

namespace wse {

std::span<const EmbeddedFile> web_files();
std::span<const EmbeddedFile> chart_library_files();

namespace {

void replace_tag(std::string& page, std::string_view tag, std::string_view with) {
  if (const std::size_t at = page.find(tag); at != std::string::npos) {
    page.replace(at, tag.size(), with);
  }
}

/// With no '<' left, nothing in it can end the element that holds it.
std::string inert_json(const Json& data) {
  std::string text = data.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
  boost::replace_all(text, "<", "\\u003c");
  return text;
}

}  // namespace

std::string compose_page(std::string_view name, const Json& data) {
  const std::string file_name = fmt::format("{}.html", name);
  std::string page(std::ranges::find(web_files(), file_name, &EmbeddedFile::name)->contents);
  for (const std::span<const EmbeddedFile> files : {web_files(), chart_library_files()}) {
    for (const auto& [file, contents] : files) {
      replace_tag(page, fmt::format(R"(<link rel="stylesheet" href="{}">)", file),
                  fmt::format("<style>\n{}</style>", contents));
      replace_tag(page, fmt::format(R"(<script src="{}"></script>)", file),
                  fmt::format("<script>\n{}</script>", contents));
    }
  }
  constexpr std::string_view data_tag = R"(<script id="data" type="application/json">)";
  replace_tag(page, data_tag, std::string(data_tag) + inert_json(data));
  return page;
}

}  // namespace wse
