// How the shards of a search keep from simulating the same points. A claim is a lock on one byte of
// a file in the sweep's folder, so it ends with its process, however that ends. Where the file
// system has no locks every claim succeeds, which costs time and changes no result.
#pragma once

#include <string>

namespace tosim {

class Claims {
 public:
  explicit Claims(const std::string& sweep_folder);
  Claims(const Claims&) = delete;
  ~Claims();

  /// False if another process holds the claim. A key is a digest.
  bool try_claim(const std::string& key) const;
  void release(const std::string& key) const;

 private:
  int file_;
};

}  // namespace tosim
