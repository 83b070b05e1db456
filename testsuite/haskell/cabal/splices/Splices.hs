module Splices (reversed) where

import Language.Haskell.TH
import Language.Haskell.TH.Quote

reversed :: QuasiQuoter
reversed = QuasiQuoter (stringE . reverse) unsupported unsupported unsupported
  where unsupported _ = fail "only for expressions"
