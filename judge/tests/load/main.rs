//! Reading problems from folders, in every format.

mod cases;
mod find;
mod icpc;
mod native;
mod polygon;
mod support;
mod testcase_ac;
