# An example suite. Skyport is an imaginary airport, and every run and trace here is made up.
version: 1
runtime: scripted
