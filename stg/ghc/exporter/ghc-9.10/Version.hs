-- | The code that is specific to GHC 9.10.
module Version (module Version, module Since96) where

import Control.Monad.IO.Class (liftIO)

import qualified GHC
import GHC.Core.DataCon (DataCon)
import GHC.Core.TyCon (PrimRep (..))
import GHC.Data.FastString (LexicalFastString (..), mkFastString, unpackFS)
import GHC.Driver.Config.Diagnostic (initDiagOpts, initPrintConfig)
import GHC.Driver.Errors (printOrThrowDiagnostics)
import GHC.Driver.Errors.Types (GhcMessage (..))
import GHC.Stg.Syntax (CgStgExpr, GenStgRhs (..), StgArg, UpdateFlag)
import GHC.Types.Basic (Levity (..))
import GHC.Types.Id (Id)
import GHC.Types.SrcLoc (Located, RealSrcSpan)
import GHC.Types.Tickish (GenTickish (..))

import Since96

parseFlags :: GHC.DynFlags -> [Located String] -> GHC.Ghc (GHC.DynFlags, [Located String])
parseFlags before arguments = do
  logger <- GHC.getLogger
  (flags, operands, warnings) <- GHC.parseDynamicFlags logger before arguments
  liftIO $ printOrThrowDiagnostics logger (initPrintConfig flags) (initDiagOpts flags) (GhcDriverMessage <$> warnings)
  pure (flags, operands)

getSourceNote :: GenTickish pass -> Maybe (RealSrcSpan, String)
getSourceNote (SourceNote position (LexicalFastString name)) = Just (position, unpackFS name)
getSourceNote _ = Nothing

makeSourceNote :: RealSrcSpan -> String -> CoreTick
makeSourceNote position = SourceNote position . LexicalFastString . mkFastString

splitRhs :: CgStgRhs -> Either (DataCon, [StgArg]) (UpdateFlag, [Id], CgStgExpr)
splitRhs (StgRhsCon _ con _ _ arguments _) = Left (con, arguments)
splitRhs (StgRhsClosure _ _ update parameters body _) = Right (update, parameters, body)

-- | A pointer of unknown levity counts as lifted, since it may be a thunk.
isLiftedRep, isUnliftedRep :: PrimRep -> Bool
isLiftedRep = (`elem` [BoxedRep (Just Lifted), BoxedRep Nothing])
isUnliftedRep = (== BoxedRep (Just Unlifted))
