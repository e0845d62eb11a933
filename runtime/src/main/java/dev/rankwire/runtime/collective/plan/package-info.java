/** What algorithms write: steps, and the teams, trees and blocks that they refer to. */
package dev.rankwire.runtime.collective.plan;
