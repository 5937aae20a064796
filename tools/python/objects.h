// Python's objects and exceptions as C++ values. Only the stable ABI is used, so that one build of
// the module loads in every Python from the version of Py_LIMITED_API on.
#pragma once

#include <Python.h>

#include <exception>
#include <string_view>
#include <utility>

namespace tosim::python {

/// Owns one reference, or none.
class Object {
 public:
  Object() = default;
  explicit Object(PyObject* owned) : object_(owned) {}
  Object(const Object& other) : object_(Py_XNewRef(other.object_)) {}
  Object(Object&& other) noexcept : object_(other.release()) {}
  Object& operator=(Object other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Object() { Py_XDECREF(object_); }

  PyObject* get() const { return object_; }
  PyObject* release() { return std::exchange(object_, nullptr); }
  bool is_none() const { return object_ == Py_None; }

 private:
  PyObject* object_ = nullptr;
};

/// Takes the exception that Python has raised, and carries it through C++.
class Raised : public std::exception {
 public:
  Raised() {
    PyObject* type = nullptr;
    PyObject* value = nullptr;
    PyObject* traceback = nullptr;
    PyErr_Fetch(&type, &value, &traceback);
    type_ = Object(type);
    value_ = Object(value);
    traceback_ = Object(traceback);
  }

  const char* what() const noexcept override { return "Python raised an exception"; }
  void raise_again() { PyErr_Restore(type_.release(), value_.release(), traceback_.release()); }

 private:
  Object type_;
  Object value_;
  Object traceback_;
};

/// Owns the result of a function of the C API, for which null means an exception.
inline Object checked(PyObject* owned) {
  if (owned == nullptr) throw Raised();
  return Object(owned);
}

/// For the functions that give a negative status instead.
inline void check(int status) {
  if (status < 0) throw Raised();
}

inline Object borrowed(PyObject* object) { return Object(Py_NewRef(object)); }

/// Names come from files, and need not be UTF-8.
inline Object text(std::string_view content) {
  return checked(PyUnicode_DecodeUTF8(content.data(), std::ssize(content), "replace"));
}

inline Object bytes(std::string_view content) {
  return checked(PyBytes_FromStringAndSize(content.data(), std::ssize(content)));
}

inline Object attribute(const Object& owner, const char* name) {
  return checked(PyObject_GetAttrString(owner.get(), name));
}

inline Object call(const Object& callable, const Object& argument) {
  return checked(PyObject_CallFunctionObjArgs(callable.get(), argument.get(), nullptr));
}

}  // namespace tosim::python
