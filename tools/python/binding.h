// Makes C++ functions callable from Python. Numbers, strings and containers are copied across; a
// value of a class from define_class() stays in C++, inside an opaque Python object.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "tools/python/objects.h"

namespace tosim::python {

/// Raises the exception that is being handled in Python. The module defines it.
void raise_current_exception() noexcept;

[[noreturn]] inline void raise_type_error(const char* wanted, PyObject* given) {
  PyErr_Format(PyExc_TypeError, "expected %s, and got %R", wanted, given);
  throw Raised();
}

/// `Caster<T>` has `from_python`, `to_python` or both. This one is for the opaque classes.
template <class T>
struct Caster {
  struct Instance {
    PyObject base;
    T* value;
  };

  static inline PyTypeObject* type = nullptr;

  static const T& from_python(PyObject* object) {
    if (!Py_IS_TYPE(object, type)) raise_type_error("another kind of object", object);
    return *reinterpret_cast<Instance*>(object)->value;
  }

  static Object to_python(T value) {
    Object object = checked(PyType_GenericAlloc(type, 0));
    reinterpret_cast<Instance*>(object.get())->value = new T(std::move(value));
    return object;
  }

  static void destroy(PyObject* object) {
    delete reinterpret_cast<Instance*>(object)->value;
    PyObject_Free(object);
    Py_DECREF(type);
  }
};

template <class T>
Object to_python(T value) {
  return Caster<T>::to_python(std::move(value));
}

template <>
struct Caster<Object> {
  static Object from_python(PyObject* object) { return borrowed(object); }
  static Object to_python(Object value) { return value; }
};

template <>
struct Caster<bool> {
  static bool from_python(PyObject* object) {
    const int truth = PyObject_IsTrue(object);
    check(truth);
    return truth != 0;
  }
  static Object to_python(bool value) { return borrowed(value ? Py_True : Py_False); }
};

template <std::integral T>
struct Caster<T> {
  static T from_python(PyObject* object) {
    const Object index = checked(PyNumber_Index(object));
    const T value = std::is_signed_v<T> ? static_cast<T>(PyLong_AsLongLong(index.get()))
                                        : static_cast<T>(PyLong_AsUnsignedLongLong(index.get()));
    if (PyErr_Occurred() == nullptr) return value;
    PyErr_Clear();
    raise_type_error(std::is_signed_v<T> ? "an int64" : "a uint64", object);
  }
  static Object to_python(int64_t value) { return checked(PyLong_FromLongLong(value)); }
};

template <std::floating_point T>
struct Caster<T> {
  static Object to_python(double value) { return checked(PyFloat_FromDouble(value)); }
};

/// Comes from bytes, as paths do, or from a str.
template <>
struct Caster<std::string> {
  static std::string from_python(PyObject* object) {
    const Object encoded =
        PyUnicode_Check(object) != 0
            ? checked(PyUnicode_AsEncodedString(object, "utf-8", "surrogateescape"))
            : borrowed(object);
    if (PyBytes_Check(encoded.get()) == 0) raise_type_error("a string", object);
    return {PyBytes_AsString(encoded.get()), static_cast<size_t>(PyBytes_Size(encoded.get()))};
  }
  static Object to_python(const std::string& value) { return text(value); }
};

template <class T>
struct Caster<std::optional<T>> {
  static std::optional<T> from_python(PyObject* object) {
    if (object == Py_None) return std::nullopt;
    return Caster<T>::from_python(object);
  }
};

template <class T>
struct Caster<std::vector<T>> {
  static std::vector<T> from_python(PyObject* object) {
    if (PyUnicode_Check(object) != 0) raise_type_error("a list", object);
    const Object items = checked(PySequence_Tuple(object));
    std::vector<T> values;
    for (Py_ssize_t index = 0; index < PyTuple_Size(items.get()); ++index)
      values.push_back(Caster<T>::from_python(PyTuple_GetItem(items.get(), index)));
    return values;
  }
  static Object to_python(const std::vector<T>& values) {
    Object list = checked(PyList_New(0));
    for (const T& value : values) check(PyList_Append(list.get(), python::to_python(value).get()));
    return list;
  }
};

/// The values of a tuple's items, which may refer to those items.
template <class... Ts, size_t... Indices>
auto values_in(PyObject* tuple, std::index_sequence<Indices...> /*indices*/) {
  if (PyTuple_Check(tuple) == 0 || PyTuple_Size(tuple) != sizeof...(Ts))
    raise_type_error("a tuple of another length", tuple);
  return std::tuple<decltype(Caster<Ts>::from_python(tuple))...>{
      Caster<Ts>::from_python(PyTuple_GetItem(tuple, Indices))...};
}

template <class... Ts>
struct Caster<std::tuple<Ts...>> {
  static std::tuple<Ts...> from_python(PyObject* object) {
    return values_in<Ts...>(object, std::index_sequence_for<Ts...>());
  }
};

template <class... Ts>
Object tuple_of(const Ts&... values) {
  return checked(PyTuple_Pack(sizeof...(Ts), to_python(values).get()...));
}

template <class Returned, class... Parameters>
Object call_with(Returned (*function)(Parameters...), PyObject* arguments) {
  auto values = values_in<std::remove_cvref_t<Parameters>...>(
      arguments, std::index_sequence_for<Parameters...>());
  if constexpr (std::is_void_v<Returned>) {
    std::apply(function, std::move(values));
    return borrowed(Py_None);
  } else {
    return to_python(std::apply(function, std::move(values)));
  }
}

/// Gives Python the result of `work`, or else null with an exception raised.
template <class Work>
PyObject* answer(const Work& work) noexcept {
  try {
    return work().release();
  } catch (...) {
    raise_current_exception();
    return nullptr;
  }
}

/// A row of a module's table of functions.
template <auto Function>
PyMethodDef function(const char* name) {
  const PyCFunction entry = [](PyObject* /*module*/, PyObject* arguments) {
    return answer([&] { return call_with(Function, arguments); });
  };
  return {.ml_name = name, .ml_meth = entry, .ml_flags = METH_VARARGS};
}

/// A row of a class's table of methods. The function's first parameter is the instance.
template <auto Function>
PyMethodDef method(const char* name) {
  const PyCFunction entry = [](PyObject* self, PyObject* arguments) {
    return answer([&] {
      const Object all = checked(PySequence_Concat(tuple_of(borrowed(self)).get(), arguments));
      return call_with(Function, all.get());
    });
  };
  return {.ml_name = name, .ml_meth = entry, .ml_flags = METH_VARARGS};
}

/// Only C++ makes instances. `full_name` and `methods`, which ends in an empty row, must be static.
template <class T>
void define_class(const Object& module, const char* full_name, PyMethodDef* methods = nullptr) {
  std::vector<PyType_Slot> slots = {
      {.slot = Py_tp_dealloc, .pfunc = reinterpret_cast<void*>(&Caster<T>::destroy)}};
  if (methods != nullptr) slots.push_back({.slot = Py_tp_methods, .pfunc = methods});
  slots.push_back({});
  PyType_Spec spec{.name = full_name,
                   .basicsize = sizeof(typename Caster<T>::Instance),
                   .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
                   .slots = slots.data()};
  Caster<T>::type = reinterpret_cast<PyTypeObject*>(checked(PyType_FromSpec(&spec)).release());
  check(PyModule_AddType(module.get(), Caster<T>::type));
}

}  // namespace tosim::python
