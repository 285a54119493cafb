#pragma once

#include "formats/json.hpp"
#include "formats/project_file.hpp"

namespace regbudget::python {

inline tool::Project project_of(tool::ObjectReader& options) {
  std::string path;
  return options.optional("config", path) ? tool::read_project(path) : tool::find_project();
}

}  // namespace regbudget::python
