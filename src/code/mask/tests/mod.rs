mod masking;
mod rules;
mod samples;
