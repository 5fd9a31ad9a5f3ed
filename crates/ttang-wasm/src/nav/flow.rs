//! Bindings for flow fields and crowds.

use std::cell::RefCell;
use std::rc::Rc;

use ttang::geometry::Vec2;
use ttang::nav::{Crowd, FlowField, Group, NavError};
use ttang_wasm_support::{Outcome, give};
use wasm_bindgen::prelude::*;

use super::RawNavigator;
use crate::collision::RawTileCollider;
use crate::grid::RawGrid;
use crate::ground::Holder;
use crate::terrain::RawTerrain;

/// A field, with the buffers of the crowds whose first group follows it.
#[wasm_bindgen]
pub struct RawFlowField {
    field: Rc<RefCell<FlowField>>,
    crowd: Rc<RefCell<Crowd>>,
}

#[wasm_bindgen]
impl RawFlowField {
    #[wasm_bindgen(constructor)]
    pub fn new(radius: f64) -> Outcome<Self> {
        Ok(Self { field: Rc::new(FlowField::new(radius)?.into()), crowd: Rc::default() })
    }

    pub fn set_goals(&self, goals: &[f64]) -> Outcome {
        Ok(self.field.borrow_mut().set_goals(bytemuck::cast_slice(goals))?)
    }

    pub fn set_budget(&self, budget: f64) {
        self.field.borrow_mut().set_budget(budget.is_finite().then_some(budget as u64));
    }

    pub fn is_behind(&self) -> bool {
        self.field.borrow().is_behind()
    }
}

/// The groups of one step. No field is in it twice.
#[wasm_bindgen]
pub struct RawGroups {
    crowd: Rc<RefCell<Crowd>>,
    list: Vec<OwnedGroup>,
}

struct OwnedGroup {
    field: Rc<RefCell<FlowField>>,
    positions: Vec<f64>,
    distances: Vec<f64>,
    mass: f64,
    ground: usize,
}

#[wasm_bindgen]
impl RawGroups {
    #[wasm_bindgen(constructor)]
    pub fn new(first: &RawFlowField) -> Self {
        Self { crowd: first.crowd.clone(), list: Vec::new() }
    }

    pub fn add(&mut self, field: &RawFlowField, positions: Vec<f64>, distances: Vec<f64>, mass: f64, ground: usize) {
        self.list.push(OwnedGroup { field: field.field.clone(), positions, distances, mass, ground });
    }

    pub fn begin(&mut self) -> Outcome<Option<usize>> {
        self.lend(&mut |crowd, groups| crowd.begin(groups))
    }

    pub fn take_positions(&mut self, group: usize) -> Vec<f64> {
        std::mem::take(&mut self.list[group].positions)
    }
}

type Work<'a> = dyn FnMut(&mut Crowd, &mut [Group]) -> Result<Option<usize>, NavError> + 'a;

impl RawGroups {
    fn lend(&mut self, work: &mut Work) -> Outcome<Option<usize>> {
        let (mut fields, mut rest) = (Vec::new(), Vec::new());
        for OwnedGroup { field, positions, distances, mass, ground } in &mut self.list {
            fields.push(field.borrow_mut());
            rest.push((bytemuck::cast_slice_mut(positions), &distances[..], *mass, *ground));
        }
        let mut groups = Vec::new();
        for (field, (positions, distances, mass, ground)) in fields.iter_mut().zip(rest) {
            groups.push(Group { field, positions, distances, mass, ground });
        }
        Ok(work(&mut self.crowd.borrow_mut(), &mut groups)?)
    }
}

/// Gives a [`Holder`] the calls that follow a field on it.
macro_rules! flow {
    ($raw:ident) => {
        #[wasm_bindgen]
        impl $raw {
            pub fn heading(&self, known: &mut RawNavigator, field: &RawFlowField, x: f64, y: f64) -> Outcome<bool> {
                let heading =
                    self.with(|ground| field.field.borrow_mut().heading(&mut known.0, ground, Vec2::new(x, y)))?;
                Ok(heading.inspect(|way| give([way.direction.x, way.direction.y, way.distance, way.clear])).is_some())
            }

            pub fn step_crowd(
                &self,
                known: &mut RawNavigator,
                field: &RawFlowField,
                positions: &mut [f64],
                distances: &[f64],
            ) -> Outcome {
                let (mut crowd, mut field) = (field.crowd.borrow_mut(), field.field.borrow_mut());
                let positions = bytemuck::cast_slice_mut(positions);
                Ok(self.with(|ground| crowd.step(&mut known.0, ground, &mut field, positions, distances))?)
            }

            pub fn step_groups(&self, known: &mut RawNavigator, groups: &mut RawGroups) -> Outcome<Option<usize>> {
                self.with(|ground| groups.lend(&mut |crowd, groups| crowd.go_on(&mut known.0, ground, groups)))
            }
        }
    };
}

flow!(RawGrid);
flow!(RawTileCollider);
flow!(RawTerrain);
