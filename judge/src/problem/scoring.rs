//! Groups of cases, and the points that they earn.

use crate::model::GroupResult;

#[derive(Clone, Debug, PartialEq)]
pub struct Scoring {}

#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    pub points: f64,
    pub max: Option<f64>,
    pub groups: Vec<GroupResult>,
}
